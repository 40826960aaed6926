"""The periods and windows of a back-test. Start with cuts.py."""
