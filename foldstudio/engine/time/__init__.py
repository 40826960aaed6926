"""Holds the parts of a back-test, which methods/back_test.py puts together.

Start with cuts.py, which divides time into periods. windows.py turns the periods into splits, and new_groups.py keeps
each split's validation groups out of its training rows. reach.py applies the gap and the window, and out_of_time.py
sets the latest rows aside as a test part, ahead of any method.
"""
