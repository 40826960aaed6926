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

    @property
    def excludes_zero(self) -> bool:
        low, high = self.bounds or (None, None)
        return (low is not None and low > 0) or (high is not None and high < 0)

    def noting(self, note: str | None) -> "Interval":
        """Add a note on the limits, if there are any."""
        return replace(self, note=" ".join(filter(None, [note, self.note]))) if self.bounds and note else self

    def negated(self) -> "Interval":
        if self.bounds is None:
            return self
        low, high = (None if limit is None else 0.0 - limit for limit in self.bounds)
        return replace(self, bounds=(high, low))
