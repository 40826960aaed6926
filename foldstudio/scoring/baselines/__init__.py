"""This package makes the baselines that a model should beat, and the leakage check. Start with rules.py."""
