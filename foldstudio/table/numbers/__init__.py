"""Reads columns as numbers, however people type them. Start with column.py."""
