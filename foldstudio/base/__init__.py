"""Holds the small values and helpers that every other package shares, and imports none of those packages.

Start with errors.py and findings.py, which are how any layer tells the user something. variables.py defines the columns
that folds are balanced on, and settings/ defines how a setting is declared.
"""
