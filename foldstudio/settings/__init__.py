"""What the user can choose, which choices go together, and the defaults.

Start with settings.py, which gathers the declarations from one file for each topic.
"""
