"""Scores a reference model again under each way of holding out that the table allows. Start with ways.py."""
