"""Finds IDs that seem to stand for one entity, by their traits or by their spelling. Start with `search.py`."""
