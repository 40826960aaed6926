"""Reads XLSX, XLSM, XLSB, XLS and ODS workbooks. Start with read.py; xlsx/ does the writing."""
