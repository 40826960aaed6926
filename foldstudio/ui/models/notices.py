"""What the window says about the session: the verdict, the findings and the problems."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, TypeAlias

from foldstudio.base.errors import OUT_OF_MEMORY, InputError
from foldstudio.base.findings import Finding, Severity, worst_first
from foldstudio.base.progress import Cancelled
from foldstudio.base.settings.dismissals import dismisses
from foldstudio.base.settings.remedy import CHOOSE
from foldstudio.base.words import agree, listing
from foldstudio.existing_folds.fold_sets import auditable
from foldstudio.export.request import ExportRequest
from foldstudio.report.shown_findings import needs_reading
from foldstudio.settings.settings import Settings
from foldstudio.ui.models.auditing import audit_offers
from foldstudio.ui.models.offers import (
    Act,
    Action,
    Apply,
    Choose,
    Dismiss,
    Offer,
    OpenAnew,
    ShowGroups,
    offers_for,
)
from foldstudio.ui.models.session import Session

if TYPE_CHECKING:
    from foldstudio.audit.leaks.outcomes import Leaks, SearchOutcome
    from foldstudio.study.study import Study
    from foldstudio.ui.models.work import Opened, Result


Tone: TypeAlias = Severity | Literal["passed", "prompt", "working"]
# The finding that the headline shows.
_EXISTING = "existing-folds"
# The finding that says how many groups kept their fold, which is the answer to that job.
_KEPT = "kept-folds"
# Warnings that are told together with those of another code.
_ALIKE = {"unusable-exposure": "missing-outcome", "dominant-outcome": "dominant-group", "few-events": "few-groups"}
_COORDINATES = ("latitude", "longitude", "easting", "northing")
_WHICH_ROWS = "Which rows belong together?"


@dataclass(frozen=True)
class Notice:
    tone: Tone
    text: str
    offers: tuple[Offer, ...] = ()
    heading: str = ""


def headline(session: Session) -> Notice | None:
    """Return the main notice: the verdict, or whatever prevents one."""
    if session.problem is not None:
        notice = problem_notice(session.problem, _what_failed(session))
        return replace(notice, offers=(*notice.offers, *_ways_back(session))) if notice.tone == "error" else notice
    if session.result is not None:
        return _beside_existing_folds(_verdict(session.result, session), session)
    if session.opened is not None and session.needs_group:
        return _prompt(session.opened, session.settings)
    if session.opened is not None:
        return Notice("working", "", heading="Working out the folds…")
    opening = session.project or session.path
    return Notice("working", "", heading=f"Reading {opening.name}…") if opening else None


def notes(session: Session) -> tuple[Notice, ...]:
    """Return the findings, worst first, with like warnings as one."""
    alike: dict[object, list[Finding]] = {}
    for place, finding in enumerate(_findings(session)):
        kind = _ALIKE.get(finding.code, finding.code) if finding.severity == "warning" else place
        alike.setdefault(kind, []).append(finding)
    return tuple(_as_one(findings, session.study) for findings in alike.values())


def _as_one(findings: Sequence[Finding], study: "Study | None") -> Notice:
    first, *others = notices = [_finding_notice(one, study) for one in findings]
    if others and all(any(remedy.setting == "dismiss" for remedy in one.remedies) for one in findings):
        # Each suspicion needs an answer of its own, so they are asked in turn.
        return replace(first, text=f"{first.text} The Leaks tab has {len(others):,} more like it.")
    offers = {offer.label: offer for notice in notices for offer in notice.offers}
    return replace(first, text="\n".join(dict.fromkeys(one.text for one in notices)), offers=tuple(offers.values()))


def _findings(session: Session) -> tuple[Finding, ...]:
    if session.opened is None:
        return ()
    review = session.review if session.result and not session.unsettled else None
    findings = review.findings if review else session.opened.table.findings
    if review and session.search.leaks:
        findings = worst_first(session.search.leaks.beside(findings))
    kept = _kept_folds(session)
    shown = (one for one in findings if one.code != _EXISTING and one != kept)
    return tuple(sorted(shown, key=lambda one: not needs_reading(one)))


def aside(session: Session) -> Notice | None:
    """Say where the folds come from, or offer another job: other parts, new folds, or an audit of the file's own."""
    study, settings = session.study, session.settings
    if session.parts and session.table is not None:
        held = listing([f"{part.title} ({part.name})" for part in session.table.parts])
        return Notice("info", f"Each file is a part: {held}.", (Act("Change the parts…", Action.NAME_PARTS),))
    if study is not None and settings.fold_column and study.passed:
        return Notice("info", study.choices.method_description, (_new_folds("Make new folds", study),))
    if kept := _kept_folds(session):
        return _finding_notice(kept, study)
    if session.opened is None or _existing_folds(session):
        return None
    if not (audits := tuple(audit_offers(session.opened.suggestions, settings))):
        return None
    sets = auditable(session.opened.suggestions.fold_sets, settings)
    look = agree(sum(len(folds.columns) for folds in sets), "looks", "look")
    names = listing([folds.name for folds in sets], most=3)
    return Notice("info", f"{names} {look} like folds made earlier. They can be checked for leaks.", audits)


def problem_notice(problem: BaseException, heading: str = "") -> Notice:
    if isinstance(problem, Cancelled):
        return Notice("info", "The work was cancelled before it was done.", (Act("Resume", Action.RETRY),), "Stopped")
    if not isinstance(problem, InputError):
        text = OUT_OF_MEMORY if isinstance(problem, MemoryError) else "This is a fault in Fold Studio."
        return Notice("error", text, (Act("Try again", Action.RETRY),), heading)
    offers = (*_project_offers(problem), *offers_for(problem.remedies))
    asks = any(
        one.setting in _COORDINATES or (one.setting == "time" and one.value is CHOOSE) for one in problem.remedies
    )
    return (
        Notice("prompt", problem.message, offers, "One more choice")
        if asks
        else Notice("error", problem.message, offers, heading)
    )


def _what_failed(session: Session) -> str:
    opening = session.project or session.path
    if session.parts and not (session.opened or session.project):
        return "The files could not be opened"
    return f"{opening.name} could not be opened" if opening and not session.opened else "No folds yet"


def _ways_back(session: Session) -> Iterator[Offer]:
    if session.latest is not None and session.latest.settings != session.settings:
        yield Apply("Go back to the last folds", vars(session.latest.settings))
    elif session.opened is None and session.project is None and session.path and session.path.is_file():
        yield Choose("Look inside the file…", "header_row")


def _project_offers(problem: InputError) -> Iterator[Offer]:
    from foldstudio.project.project import DataChanged, DataMoved  # Loaded by the job that failed.

    if isinstance(problem, DataChanged):
        yield from (Act(remedy.label, Action.VOUCH_FOR_DATA) for remedy in problem.remedies)
        yield OpenAnew("Make new folds with the same settings", problem.data_path, problem.settings)
    if isinstance(problem, DataMoved | DataChanged):
        yield Act("Find the data…" if isinstance(problem, DataMoved) else "Find the original data…", Action.FIND_DATA)


def _prompt(opened: "Opened", settings: Settings) -> Notice:
    first = opened.suggestions.first
    if settings.outcome:
        first = replace(first, outcome=None, weight=None)
    if settings.weight:
        first = replace(first, weight=None)
    choose, group = Choose("Choose the group column…", "group"), first.group
    offers = (Apply(first.label, first.settings()), choose)
    if group is None:
        text = "Choose the column that names the policyholder, patient or clinic, even if the ID is only a part of it."
        return Notice("prompt", text, (choose, Apply("None do: split by row", {"no_group": True})), _WHICH_ROWS)
    if not group:
        return Notice("prompt", "No ID repeats, so the rows can be split one by one.", offers, _WHICH_ROWS)
    text = "All the rows of one policyholder, patient or clinic go into one fold, so that scores are not flattered."
    return Notice("prompt", text, offers, _WHICH_ROWS)


def search_stopped(session: Session) -> Notice:
    """Say that the search for leaks ended early, and offer to start it again."""
    problem = session.search.problem
    how = "was cancelled" if isinstance(problem, Cancelled) else "broke off"
    why = f" {problem.message}" if isinstance(problem, InputError) else ""
    text = f"The search for hidden leaks {how}, so none is ruled out.{why}"
    return Notice("info", text, (Act("Search again", Action.SEARCH_AGAIN),))


def search_rows(leaks: "Leaks", study: "Study") -> Iterator[tuple[str, tuple[Notice, ...]]]:
    """Yield each search's title with the notices of its result."""
    for outcome in leaks.applicable:
        yield outcome.search.title, tuple(_search_notices(outcome, study))


def _search_notices(outcome: "SearchOutcome", study: "Study") -> Iterator[Notice]:
    from foldstudio.audit.sentences import search_result  # Loaded by the search.

    findings = worst_first(outcome.result.findings)
    yield from (_finding_notice(finding, study) for finding in findings)
    if not findings:
        yield Notice("passed" if outcome.status == "nothing-found" else "info", search_result(outcome))
    elif outcome.result.note:
        yield Notice("info", outcome.result.note)


def _after_search(result: "Result", session: Session) -> Notice:
    """Withhold the tick for folds that passed their checks until the search has ended, and while a question is open."""
    from foldstudio.audit.sentences import leak_sentence  # Loaded by the job that made the folds.
    from foldstudio.report.verdict import RESERVATIONS, UNCONFIRMED, awaits_confirmation, verdict_of

    study, reservation = result.study, ""
    if session.search.problem:
        state = search_stopped(session)
    elif session.search.leaks is None or session.unsettled:
        state = Notice("working", "Searching for hidden leaks…")
    else:
        verdict, text = verdict_of(study), leak_sentence(study.leaks, study.data)
        reservation = RESERVATIONS[verdict]
        if verdict == "suspect":
            state = Notice("warning", text, (Act("Show the searches", Action.SHOW_LEAKS),))
        elif awaits_confirmation(study):
            state = Notice("info", f"{text}\n{UNCONFIRMED}", (Choose("Confirm the predictors…", "predictor"),))
        else:
            state = Notice("info", text) if verdict == "open" else Notice("passed", f"{text}\n{_next_step(study)}")
    # A plan with a test part or inner folds makes several claims, of which the heading has room for one.
    first, *others = result.claims
    text = " ".join([*(f"{one}." for one in others), state.text]).strip()
    return replace(state, text=text, heading=f"{_whose_folds(study)}: {first}{reservation}.")


def _next_step(study: "Study") -> str:
    if study.settings.fold_column or study.settings.fit or study.settings.scored_columns:
        return "Next, export the report."
    return "Next, export the folds and a report" + (", or compare models under Scores." if study.data.outcome else ".")


def _verdict(result: "Result", session: Session) -> Notice:
    study = result.study
    if study.passed:
        return _after_search(result, session)
    text = "Scores from these folds cannot be trusted. The report can be exported, but not the labels."
    offers = (
        (_new_folds("Replace with sound folds", study),) if study.settings.fold_column and not session.parts else ()
    )
    return Notice("error", text, offers, f"{_whose_folds(study)} failed their checks: {result.failures}")


def _whose_folds(study: "Study") -> str:
    if study.table.parts:
        return "The files' own parts"
    if study.settings.fold_column:
        return "The file's own folds"
    if study.origin == "stored":
        return "The project's saved folds"
    return "Earlier folds, extended" if study.settings.keep_folds or study.settings.keep_from else "New folds"


def _existing_folds(session: Session) -> Finding | None:
    findings = session.study.planning_findings if session.study else ()
    return next((finding for finding in findings if finding.code == _EXISTING), None)


def _kept_folds(session: Session) -> Finding | None:
    findings = session.study.planning_findings if session.study else ()
    return next((finding for finding in findings if finding.code == _KEPT and finding.severity == "info"), None)


def _beside_existing_folds(verdict: Notice, session: Session) -> Notice:
    """Say beside the verdict on new folds what is known of the file's own, lest it be read as passing those."""
    finding = _existing_folds(session)
    if finding is None or session.opened is None:
        return verdict
    offers = (*verdict.offers, *audit_offers(session.opened.suggestions, session.settings))
    return replace(verdict, text=f"{verdict.text}\n{finding.message}", offers=offers)


def _new_folds(label: str, study: "Study") -> Apply:
    folds = study.choices.folds if study.plan.is_k_fold and 2 <= study.choices.folds <= 20 else None
    return Apply(label, {"fold_column": (), "folds": folds, "target": study.choices.target.name})


def _finding_notice(finding: Finding, study: "Study | None") -> Notice:
    offers = tuple(offers_for(finding.remedies))
    if finding.groups and study is not None:
        offers += (ShowGroups(f"Show the {study.data.groups.noun.of(len(finding.groups))}", finding.groups),)
    dismissal = next((remedy for remedy in finding.remedies if remedy.setting == "dismiss"), None)
    if dismissal and study and finding.code == "nearby-places" and finding.columns:
        # The answer is its own reason.
        offers += (Apply(dismissal.label, {"dismiss": (*study.settings.dismiss, *dismissal.changes["dismiss"])}),)
    elif dismissal:
        # A give-away's button says what the user vouches for.
        known = Dismiss("It is known in advance…", finding, "It is known before the outcome.")
        is_of_id = study is not None and set(finding.columns) <= set(study.data.groups.columns)
        offers += (
            known
            if finding.code in ("giveaway-column", "follow-up-time") and not is_of_id
            else Dismiss("Dismiss…", finding),
        )
    if finding.dismissed and study is not None:
        others = tuple(text for text in study.settings.dismiss if not dismisses(text, finding))
        offers += (Apply("Reopen", {"dismiss": others}),)
    is_caution = finding.severity == "info" and needs_reading(finding)
    return Notice("warning" if is_caution else finding.severity, finding.message, offers)


def export_notice(problem: BaseException) -> Notice:
    if not isinstance(problem, InputError):
        return replace(problem_notice(problem, "Nothing was written"), offers=())
    switches = [
        remedy for remedy in problem.remedies if remedy.value is True and remedy.setting in ExportRequest.declarations()
    ]
    offers = tuple(Apply(remedy.label, {remedy.setting: True}) for remedy in switches)
    only_asks = any(remedy.setting == "force" for remedy in switches)
    return Notice("warning" if only_asks else "error", problem.message, offers)
