"""Columns read as dates, or as an order in time. Start with times.py."""
