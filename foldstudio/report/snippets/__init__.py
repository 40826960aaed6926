"""This package writes the Python and R code at the end of the report. Start with blocks.py."""
