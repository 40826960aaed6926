"""A study becomes files."""
