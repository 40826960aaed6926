"""This package holds the controls that panels and dialogs share, which know no session. Start with basics.py."""
