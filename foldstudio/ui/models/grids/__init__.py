"""This package prepares the tables of rows and of groups that people browse in the window. Start with grid.py."""
