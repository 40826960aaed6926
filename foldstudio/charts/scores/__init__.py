"""Charts of scores, as plain values. Start with fold_scores.py."""
