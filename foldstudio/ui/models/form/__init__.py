"""The settings as the window's form shows and edits them. Start with sections.py."""
