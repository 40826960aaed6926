"""An outcome's classes, and the rows that lack an outcome. Start with classes.py."""
