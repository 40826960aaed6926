"""Finds the table in a sheet: its header, and the totals and notes that are not data. Start with locate.py."""
