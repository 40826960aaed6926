"""Reads and writes delimited text, such as CSV. Start with read.py."""
