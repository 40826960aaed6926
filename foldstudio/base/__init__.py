"""Small values and helpers that every other package shares."""
