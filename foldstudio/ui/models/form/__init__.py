"""This package decides how the window's form shows and edits the settings. Start with sections.py."""
