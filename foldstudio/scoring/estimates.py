"""A score and an interval are the two smallest results, from which the others are built."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Score:
    """A score has a value, or else None and the reason why it is undefined."""

    value: float | None
    reason: str | None = None


@dataclass(frozen=True)
class Interval:
    """This is a cluster-robust 95% interval. Its note says why it or a limit is None, or what it assumes."""

    bounds: tuple[float | None, float | None] | None
    note: str | None = None
    # Whether a limit of 0 is itself ruled out: the sign is known, but the size could be as small as you like.
    zero_is_limit: bool = False

    @property
    def excludes_zero(self) -> bool:
        low, high = self.bounds or (None, None)
        return self.zero_is_limit or (low is not None and low > 0) or (high is not None and high < 0)

    def negated(self) -> "Interval":
        if self.bounds is None:
            return self
        low, high = (None if limit is None else 0.0 - limit for limit in self.bounds)
        return replace(self, bounds=(high, low))
