"""The settings that name folds made earlier, to keep them or to audit them."""

from dataclasses import dataclass

from foldstudio.base.settings.declaration import Declared, Exclusion, setting
from foldstudio.settings.groups import NO_GROUP
from foldstudio.settings.targets import NEW_PLACES, TARGETS

_REPEATED = Exclusion(
    lambda settings: settings.in_force("repeats") > 1, "kept folds are one plan, and repeats are several"
)
_KEPT_IN_COLUMN = Exclusion(lambda settings: settings.keep_folds, "the folds to keep already come from a column")
_IN_BLOCKS = Exclusion(lambda settings: settings.target == NEW_PLACES, "blocks of places are drawn anew for new rows")
_SPLITS_ROWS = Exclusion(
    lambda settings: settings.target and not TARGETS[settings.target].whole_groups,
    "a lookup labels groups, and this plan splits rows",
)


@dataclass(frozen=True, kw_only=True)
class ExistingFoldSettings(Declared):
    keep_folds: str | None = setting(
        "Keep folds in",
        "Groups labelled in this column keep their fold; its blanks get filled.",
        metavar="COLUMN",
        unless=[_REPEATED, _IN_BLOCKS],
    )
    keep_from: str | None = setting(
        "Keep folds from",
        "Groups in this earlier lookup file keep their fold.",
        metavar="LOOKUP",
        unless=[NO_GROUP, _SPLITS_ROWS, _KEPT_IN_COLUMN, _REPEATED, _IN_BLOCKS],
    )
    fold_column: tuple[str, ...] = setting(
        "Fold column",
        "Audit the folds in this column instead of making new ones.",
        metavar="COLUMN",
        repeatable=True,
    )

    @property
    def keeps_earlier_folds(self) -> bool:
        return bool(self.keep_folds or self.keep_from)
