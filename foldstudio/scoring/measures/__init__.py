"""This package goes beyond one score: gain, calibration, lift, curves, segments and a ranking. Start with values.py."""
