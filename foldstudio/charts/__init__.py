"""This package turns a study into charts, for both the window and the report. Start with data.py.

folds/ and scores/ make each chart as a plain value (chart.py), without Qt. Only drawing/ uses Qt, to paint them.
"""
