"""Holds the steps of writing that all formats share.

Start with add_columns.py for a labelled copy of the source file, or new_file.py for a new file. staging.py makes
several files appear together or not at all.
"""
