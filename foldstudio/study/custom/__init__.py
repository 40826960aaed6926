"""Folds from the user's own splitting function. Start with plan.py."""
