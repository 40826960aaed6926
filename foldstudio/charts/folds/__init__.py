"""Charts of what the folds hold, as plain values. Start with fold_sizes.py."""
