"""Reads columns as dates, or as an order in time. Start with times.py."""
