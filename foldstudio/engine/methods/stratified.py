"""Makes stratified group folds, which are alike both in size and in the distribution of the outcome."""

from foldstudio.engine.methods.greedy import GREEDY
from foldstudio.engine.problem import Method
from foldstudio.engine.search.balancer import balanced_folds

STRATIFIED = Method(
    name="stratified",
    title="Stratified",
    description=(
        "The {groups} are placed, then moved and swapped between folds, "
        "so that the folds are alike both in size and in their mix of outcomes."
    ),
    make=balanced_folds,
    accepted_settings=GREEDY.accepted_settings | {"balance"},
    stratifies=True,
)
