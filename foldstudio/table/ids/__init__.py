"""Reads columns of IDs and makes groups of them. Start with groups.py; normalise.py says which IDs are equal."""
