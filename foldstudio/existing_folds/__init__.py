"""Reads folds that were made earlier or elsewhere: in columns, a lookup or separate files. Start with audited.py."""
