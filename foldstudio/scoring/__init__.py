"""This package scores out-of-fold predictions and baselines, with 95% intervals. Start with scorer.py.

A score is one metric (metrics/) under one weighting unit (weighting/), worked out in evaluation.py. baselines/ holds
the scores to beat, and uncertainty/ the intervals.
"""
