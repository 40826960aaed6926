"""The tables of rows and of groups that the window lets people browse. Start with grid.py."""
