"""A study as the plain data that `--json` prints. Start with summary.py."""
