"""A study's predictions, their scores and the findings about them. Start with score.py."""
