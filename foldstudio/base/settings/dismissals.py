"""Reads and writes dismissals of suspected leaks, each of which is the text CODE:COLUMN,COLUMN=REASON."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from foldstudio.base.findings import Finding


def dismissal(value: object) -> str:
    """Parse one dismissal for the setting that holds them, and refuse one without a reason."""
    subject, _, reason = str(value).partition("=")
    if not re.fullmatch(r"[a-z-]+(:.*)?", subject, re.DOTALL) or not reason.strip():
        raise ValueError("a finding's code, its columns and your reason, as in giveaway-column:premium=Known at sale")
    return f"{subject}={' '.join(reason.split())}"


def dismissal_of(finding: Finding, reason: str) -> str:
    """Write the dismissal of a finding. The signs that have a meaning here are percent-encoded in a column's name."""
    columns = (re.sub("[%,=]", lambda sign: f"%{ord(sign[0]):X}", name) for name in finding.columns)
    return f"{finding.code}{':' if finding.columns else ''}{','.join(columns)}={reason}"


def dismisses(text: str, finding: Finding) -> bool:
    """Return whether a dismissal names this finding's code and exactly its columns, in any order."""
    code, _, columns = text.partition("=")[0].partition(":")
    return code == finding.code and {unquote(name) for name in columns.split(",") if name} == set(finding.columns)


def reason_for(finding: Finding, dismissals: Iterable[str]) -> str | None:
    """Return the last reason given for dismissing a finding, or None if it is not dismissed."""
    reasons = [text.partition("=")[2] for text in dismissals if dismisses(text, finding)]
    return reasons[-1] if reasons else None
