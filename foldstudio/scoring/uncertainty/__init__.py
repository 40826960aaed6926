"""This package puts 95% confidence intervals on scores and on their differences. Start with intervals.py."""
