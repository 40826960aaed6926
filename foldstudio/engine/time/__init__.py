"""Holds the parts of a back-test, which methods/back_test.py puts together.

Start with cuts.py, which divides time into periods. windows.py turns the periods into splits, and new_groups.py keeps
each split's validation groups out of its training rows.
"""
