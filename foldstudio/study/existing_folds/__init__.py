"""Folds that were made earlier or elsewhere. Start with audited.py to check them, or kept.py to keep them."""
