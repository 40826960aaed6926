"""This package sets what counts equally in a score: a row, a group, a fold or exposure. Start with units.py."""
