"""Holds a sheet's original cells, and derives IDs, numbers, classes and dates from them.

Start with table.py for the cells, and with derive.py for how the chosen columns become a `Dataset`.
"""
