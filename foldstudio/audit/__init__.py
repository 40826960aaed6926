"""This package audits any plan, made here or elsewhere, from its labels alone. Start with checks/checker.py.

checks/ passes or fails a plan, balance/ measures how alike its folds are, and findings/ gives warnings and advice.
"""
