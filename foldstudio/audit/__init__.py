"""Checks, balance and findings for any plan, ours or someone else's."""
