"""Reads times that look like numbers but do not sort as numbers, such as 012021 or 250321. Start with read.py."""
