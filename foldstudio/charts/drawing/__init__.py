"""Draws charts with Qt, for the window and for the report. Start with plot.py."""
