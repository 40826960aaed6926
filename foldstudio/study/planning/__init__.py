"""Turns the settings and the data into a plan, by way of the engine. Start with plan.py."""
