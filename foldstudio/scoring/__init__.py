"""Metrics, weighting units, intervals and baselines."""
