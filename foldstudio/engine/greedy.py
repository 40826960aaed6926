"""Folds of even size."""

from foldstudio.engine.balanced import balanced_folds
from foldstudio.engine.problem import Method

GREEDY = Method(
    name="greedy",
    title="Even sizes",
    description=(
        "The largest {groups} are placed first, each in the smallest fold so far. "
        "Then {groups} are moved and swapped between folds to even out the sizes."
    ),
    make=balanced_folds,
    heeds=frozenset({"folds", "seed", "repeats", "size_by", "test_share", "keep_folds", "keep_from"}),
)
