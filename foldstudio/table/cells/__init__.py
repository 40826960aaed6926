"""Cells as text, whatever type they have in their file, and which are missing. Start with as_text.py."""
