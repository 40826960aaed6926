"""Reads an outcome's classes, and explains the rows that lack an outcome. Start with classes.py."""
