"""Settings and a table become a `Study`: a checked plan with its findings and scores.

Start with make.py, which makes one, and study.py, which says what it holds.
"""
