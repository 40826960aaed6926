"""Columns that hold a plan made earlier. The window names them before the core has loaded, so this stays light."""

from dataclasses import dataclass

from foldstudio.base.words import quoted
from foldstudio.settings.settings import Settings

MOST_SETS = 4


@dataclass(frozen=True)
class FoldSet:
    """The columns of one plan: a single one, or one for each repeat, fold or split."""

    columns: tuple[str, ...]
    per_split: bool = False

    @property
    def name(self) -> str:
        return " to ".join(quoted(name, 20) for name in dict.fromkeys((self.columns[0], self.columns[-1])))


def auditable(sets: tuple[FoldSet, ...], settings: Settings) -> list[FoldSet]:
    """The sets that have no other use. There are none while the settings already make use of earlier folds."""
    if settings.fold_column or settings.keep_folds:
        return []
    in_use = (*settings.group, *settings.link, *settings.balance, settings.outcome, settings.weight, settings.time)
    taken = {name.casefold() for name in in_use if name}
    return [folds for folds in sets if taken.isdisjoint(map(str.casefold, folds.columns))]
