"""This package holds the window's state and decisions, without Qt. Start with session.py."""
