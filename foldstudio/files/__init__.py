"""Reads tables from files and writes them back. This is the only package that uses spreadsheet libraries.

Start with read.py to read a file, formats.py to add a format, layout/ to see how the header and totals are found, and
writing/ to write.
"""
