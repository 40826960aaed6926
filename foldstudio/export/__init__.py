"""Writes a study's files: the labelled table, the lookup table, the report and the project. Start with export.py."""
