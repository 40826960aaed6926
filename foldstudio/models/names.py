"""Names the reference models. The settings need these names, so this module loads nothing."""

LINEAR, TREES = "linear", "trees"
MODEL_TITLES = {LINEAR: "a regularised generalised linear model", TREES: "gradient-boosted trees"}
