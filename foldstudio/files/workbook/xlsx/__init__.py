"""Writes XLSX as XML. Start with write_new.py for a new workbook, or add_columns.py for a labelled copy of one."""
