"""The only drawing code, for the window and the report."""
