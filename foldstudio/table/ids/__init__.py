"""Columns of IDs, and the groups that they make. Start with groups.py; normalise.py says which IDs are equal."""
