"""Says which findings must be read before a score, and joins those that say the same of several columns."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

from foldstudio.base.findings import Finding
from foldstudio.base.words import listing, quoted

CHANGES_THE_READING = ("reversed-prediction", "pooling-bias", "mae-rewards-zero", "gain-halved", "test-drift")
_FIT = re.compile(r"(?<=R² )\d\.\d\d")


def needs_reading(finding: Finding) -> bool:
    """Say whether a finding must be read before a score is: it is more than a note, or changes what a score means."""
    return finding.severity != "info" or finding.code in (*CHANGES_THE_READING, "stratified-few-groups")


def shown_findings(findings: Iterable[Finding]) -> list[Finding]:
    """Return the findings in order, with like warnings of give-away columns as one. Each is still dismissed by name."""
    alike: dict[Hashable, list[Finding]] = {}
    for place, one in enumerate(findings):
        is_open_giveaway = (one.code, one.severity, len(one.columns)) == ("giveaway-column", "warning", 1)
        is_joinable = is_open_giveaway and one.message.startswith(quoted(one.columns[0])) and _FIT.search(one.message)
        alike.setdefault(_FIT.sub("", _predicate(one, one.message)) if is_joinable else place, []).append(one)
    return [_joined(several) if len(several) > 1 else several[0] for several in alike.values()]


def _predicate(finding: Finding, text: str) -> str:
    return text.removeprefix(quoted(finding.columns[0]))


def _joined(findings: Sequence[Finding]) -> Finding:
    first, columns = findings[0], tuple(one.columns[0] for one in findings)
    fits = sorted(_FIT.findall(one.message)[-1] for one in findings)
    span = " to ".join(dict.fromkeys((fits[0], fits[-1])))
    subject = f"Each of {listing([quoted(name) for name in columns], most=len(columns))}"
    message, anonymous = (subject + _FIT.sub(span, _predicate(first, first.text(ids))) for ids in (True, False))
    values: dict[str, dict[object, None]] = {}
    for remedy in (remedy for one in findings for remedy in one.remedies):
        assert isinstance(remedy.value, tuple)
        values.setdefault(remedy.setting, {}).update(dict.fromkeys(remedy.value))
    remedies = tuple(replace(one, value=tuple(values[one.setting])) for one in first.remedies)
    return replace(first, message=message, anonymous=anonymous, remedies=remedies, columns=columns)
