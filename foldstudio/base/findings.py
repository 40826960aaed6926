"""Defines a finding, which is something about the data or the folds that the user should know."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from foldstudio.base.settings.remedy import Remedy

Severity: TypeAlias = Literal["error", "warning", "info"]
_WORST_FIRST: tuple[Severity, ...] = ("error", "warning", "info")


@dataclass(frozen=True)
class Finding:
    """Says what was seen, why it matters and what to do. Many cases of one kind make one finding."""

    code: str
    severity: Severity
    message: str
    # The same without IDs or other cell text, for a report. None where `message` holds none.
    anonymous: str | None = None
    remedies: tuple[Remedy, ...] = ()
    # The codes of the groups concerned, worst first, for the window to show.
    groups: tuple[int, ...] = ()
    # The names of the columns that it is about. With the code, they identify a suspected leak.
    columns: tuple[str, ...] = ()
    # The user's reason, if this is a suspected leak that they have dismissed.
    dismissed: str | None = None

    def text(self, show_ids: bool) -> str:
        return self.message if show_ids or self.anonymous is None else self.anonymous


def worst_first(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda finding: _WORST_FIRST.index(finding.severity)))
