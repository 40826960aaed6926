"""A study as sentences and tables."""
