"""What the user can choose, which choices go together, and the defaults. Start with settings.py."""
