"""This package makes the charts of what the folds hold as plain values, without Qt. Start with fold_sizes.py."""
