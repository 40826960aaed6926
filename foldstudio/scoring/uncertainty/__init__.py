"""The 95% intervals of scores. Start with intervals.py."""
