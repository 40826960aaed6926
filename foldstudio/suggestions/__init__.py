"""Guesses at what a table's columns are for. Start with columns.py."""
