"""This package makes the charts of scores as plain values, without Qt. Start with lift.py."""
