"""This package holds the parts of the main window. Start with workspace.py, which puts them side by side."""
