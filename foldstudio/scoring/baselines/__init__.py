"""The scores to beat, and the leakage check that is built on them. Start with training_means.py."""
