"""Holds the release number, for the build and for everything that prints it."""

__version__ = "1.0.0"
