"""The settings in force, with every default filled in."""

from dataclasses import dataclass

from foldstudio.engine.problem import SizeBy
from foldstudio.study.targets import Target


@dataclass(frozen=True)
class Choices:
    target: Target
    # A key of METHODS, "custom", or "given" for folds made elsewhere.
    method: str
    method_title: str
    # How the groups were assigned, in the user's own words for them.
    method_description: str
    stratifies: bool
    folds: int
    seed: int
    repeats: int
    size_by: SizeBy
    # In per cent; empty unless the method is holdout.
    shares: tuple[float, ...]
    test_share: float | None
    gap: int
    metric: str
    unit: str
