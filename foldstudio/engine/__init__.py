"""Assigns groups to folds. It works on NumPy arrays alone, and knows nothing of files, tables or the window.

Start with problem.py (the input) and plan.py (the result). methods/ has a file for each way of making a plan, search/
has the optimiser behind the balanced methods, and time/ has the parts of a back-test.
"""
