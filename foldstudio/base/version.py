"""Holds the release number, for the build and for everything that prints it."""

__version__ = "2.0.0"
