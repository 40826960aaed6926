"""Reads an outcome of any kind. Start with read.py."""
