"""Names the reference models. The settings need these names, so this module loads nothing."""

LINEAR, TREES = "linear", "trees"
MODEL_TITLES = {LINEAR: "a regularised generalised linear model", TREES: "gradient-boosted trees"}


def exported_name(model: str) -> str:
    """Return how the names of a model's columns of predictions begin in an export."""
    return f"predicted_{model}"
