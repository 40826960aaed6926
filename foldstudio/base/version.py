"""Holds the release number, for the build and for everything that prints it."""

__version__ = "3.0.0"
