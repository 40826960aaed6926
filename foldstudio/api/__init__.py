"""The Python API makes and audits folds, and returns a splitter for scikit-learn. Start with functions.py."""
