"""Writes XLSX as XML: a new workbook, or new cells in an existing one."""
