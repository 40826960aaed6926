"""Fits the reference models: arrays in, out-of-fold predictions out. Start with job.py.

This is the only package that imports scikit-learn, and it does so only once a job runs.
"""
