"""Readers and writers: the only home of spreadsheet libraries."""
