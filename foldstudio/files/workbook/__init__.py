"""Reads workbooks, and writes XLSX. Start with read.py."""
