"""Makes folds of even size by greedy number partitioning, followed by local search."""

from foldstudio.engine.parts import FOLD_SETTINGS
from foldstudio.engine.problem import Method
from foldstudio.engine.search.balancer import balanced_folds

GREEDY = Method(
    name="greedy",
    title="Even sizes",
    description=(
        "The largest {groups} are placed first, each in the smallest fold so far. "
        "Then {groups} are moved and swapped between folds to even out the sizes."
    ),
    make=balanced_folds,
    accepted_settings=FOLD_SETTINGS | {"size_by"},
)
