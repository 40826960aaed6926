"""The one verdict on a study, which the window, the terminal and the report all show."""

from typing import Literal, TypeAlias

from foldstudio.report.shown_findings import needs_reading
from foldstudio.study.study import Study

# "open" is a study that passed, with a question to settle before a score is trusted.
Verdict: TypeAlias = Literal["passed", "open", "suspect", "failed"]
# What follows the good news in a heading.
RESERVATIONS = {"passed": "", "open": ", but a question is open", "suspect": ", but a leak is not ruled out"}
# What follows the answer, since readers copy that out by itself.
CAUTIONS = {
    "suspect": "A leak is not ruled out, so these scores may flatter a model.",
    "failed": "The folds failed their checks, so these scores may flatter a model.",
}
UNCONFIRMED = "Nobody has confirmed that the predictors are known in advance."


def verdict_of(study: Study) -> Verdict:
    """Judge a study. This waits for the search for leaks, unless a check has failed."""
    if study.verdict == "passed" and (awaits_confirmation(study) or any(map(needs_reading, study.findings))):
        return "open"
    return study.verdict


def with_caution(answer: str, study: Study) -> str:
    return f"{answer} {CAUTIONS.get(study.verdict, '')}".rstrip()


def awaits_confirmation(study: Study) -> bool:
    return study.fits is not None and not study.settings.confirms_predictors
