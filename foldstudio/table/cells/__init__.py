"""Turns cells of any type into text, and says which are missing. Start with as_text.py."""
