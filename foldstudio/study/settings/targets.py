"""What the model will predict, which decides what a plan must ensure."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    name: str
    # The texts take the user's own words for {group} and {groups}.
    predicts: str
    why: str
    whole_groups: bool
    in_time_order: bool

    @property
    def assigns_groups(self) -> bool:
        """Tell whether folds are dealt group by group, as they are even ahead of a later test part, or row by row."""
        return self.whole_groups or self.in_time_order


TARGETS = {
    target.name: target
    for target in (
        Target(
            "new",
            "new {groups}",
            "Each {group} is held out whole, so the model is scored on {groups} it has not seen.",
            whole_groups=True,
            in_time_order=False,
        ),
        Target(
            "known",
            "more rows of known {groups}",
            "Rows are split one by one, since the model will have seen other rows of the same {group}.",
            whole_groups=False,
            in_time_order=False,
        ),
        Target(
            "later",
            "later dates",
            "Each split trains only on earlier times. The same {group} may be on both sides.",
            whole_groups=False,
            in_time_order=True,
        ),
        Target(
            "new-later",
            "new {groups} at later dates",
            "Each split trains only on earlier rows of other {groups}.",
            whole_groups=True,
            in_time_order=True,
        ),
    )
}
