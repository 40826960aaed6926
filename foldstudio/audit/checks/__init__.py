"""This package holds the checks that pass or fail a plan. Start with checker.py."""
