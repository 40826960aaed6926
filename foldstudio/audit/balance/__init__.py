"""This package measures what each fold holds and how alike the folds are. Start with imbalance.py."""
