"""What the model will predict, which decides what a plan must ensure."""

from dataclasses import dataclass

NEW_PLACES = "new-places"


@dataclass(frozen=True)
class Target:
    name: str
    # The texts take the user's own words for {group} and {groups}.
    predicts: str
    why: str
    # It follows the outcome's name.
    example: str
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
            "That needs each {group} held out whole, so that the model is scored on {groups} it has not seen.",
            "for {groups} that are not in this file",
            whole_groups=True,
            in_time_order=False,
        ),
        Target(
            "known",
            "more rows of known {groups}",
            "Rows are split one by one, since the model will have seen other rows of the same {group}.",
            "in further rows of the {groups} in this file",
            whole_groups=False,
            in_time_order=False,
        ),
        Target(
            "later",
            "later dates",
            "Each split trains only on earlier times. The same {group} may be on both sides.",
            "in the next period, for these {groups} or others",
            whole_groups=False,
            in_time_order=True,
        ),
        Target(
            "new-later",
            "new {groups} at later dates",
            "Each split trains only on earlier rows of other {groups}.",
            "for {groups} that first appear after this file ends",
            whole_groups=True,
            in_time_order=True,
        ),
        Target(
            NEW_PLACES,
            "new places",
            "Blocks of neighbouring places are held out whole, as far from training as new places would be.",
            "at places where nothing was measured",
            whole_groups=True,
            in_time_order=False,
        ),
    )
}
