"""Chooses a study's predictors, and turns the reference models' output into predictions. Start with fit.py."""
