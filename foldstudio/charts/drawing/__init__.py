"""This package draws chart values with Qt, for the window and for the report. Start with plot.py."""
