"""What the window says about the session: the verdict, the findings and the problems."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, TypeAlias

from foldstudio.base.errors import OUT_OF_MEMORY, InputError
from foldstudio.base.findings import Finding, Severity, worst_first
from foldstudio.base.progress import Cancelled
from foldstudio.base.settings.dismissals import dismisses
from foldstudio.base.settings.remedy import CHOOSE
from foldstudio.base.words import agree, listing, quoted
from foldstudio.export.request import ExportRequest
from foldstudio.study.existing_folds.fold_sets import auditable
from foldstudio.study.settings.settings import Settings
from foldstudio.ui.models.auditing import audit_offers
from foldstudio.ui.models.offers import (
    Apply,
    Choose,
    Dismiss,
    FindData,
    NameParts,
    Offer,
    OpenAnew,
    Retry,
    SearchAgain,
    ShowGroups,
    ShowLeaks,
    VouchForData,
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
        verdict = _beside_existing_folds(_verdict(session.result, session), session)
        whose = _whose_folds(session.result.study)
        # The verdict on a failure starts "These folds failed".
        _, failed, how = verdict.heading.partition("These folds failed")
        return replace(verdict, heading=f"{whose} failed{how}" if failed else f"{whose}: {verdict.heading}")
    if session.opened is not None and session.needs_group:
        return _prompt(session.opened, session.settings)
    if session.opened is not None:
        return Notice("working", "", heading="Working out the folds…")
    opening = session.project or session.path
    return Notice("working", "", heading=f"Reading {opening.name}…") if opening else None


def notes(session: Session) -> tuple[Notice, ...]:
    """The findings, worst first."""
    if session.opened is None:
        return ()
    review = session.review if session.result and not session.unsettled else None
    findings = review.findings if review else session.opened.table.findings
    if review and session.search.leaks:
        findings = worst_first(session.search.leaks.beside(findings))
    kept = _kept_folds(session)
    return tuple(_finding_notice(one, session.study) for one in findings if one.code != _EXISTING and one != kept)


def aside(session: Session) -> Notice | None:
    """Say where the folds come from, or offer another job: other parts, new folds, or an audit of the file's own."""
    study, settings = session.study, session.settings
    if session.parts and session.table is not None:
        held = listing([f"{part.title} ({part.name})" for part in session.table.parts])
        return Notice("info", f"Each file is a part: {held}.", (NameParts("Change the parts…"),))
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
        return Notice("info", "The work was cancelled before it was done.", (Retry("Resume"),), "Stopped")
    if not isinstance(problem, InputError):
        text = OUT_OF_MEMORY if isinstance(problem, MemoryError) else "This is a fault in Fold Studio."
        return Notice("error", text, (Retry("Try again"),), heading)
    offers = (*_project_offers(problem), *offers_for(problem.remedies))
    asks = any(remedy.setting == "time" and remedy.value is CHOOSE for remedy in problem.remedies)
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
    from foldstudio.study.project.project import DataChanged, DataMoved  # Loaded by the job that failed.

    if isinstance(problem, DataChanged):
        yield from (VouchForData(remedy.label) for remedy in problem.remedies)
        yield OpenAnew("Make new folds with the same settings", problem.data_path, problem.settings)
    if isinstance(problem, DataMoved | DataChanged):
        yield FindData("Find the data…" if isinstance(problem, DataMoved) else "Find the original data…")


def _prompt(opened: "Opened", settings: Settings) -> Notice:
    offers: list[Offer] = [Choose("Choose the group column…", "group")]
    group, outcome = opened.suggestions.group[:1], () if settings.outcome else opened.suggestions.outcome[:1]
    if group:
        label = f"Group by {quoted(group[0], 24)}" + "".join(f", predict {quoted(one, 24)}" for one in outcome)
        offers.insert(0, Apply(label, {"group": group, **({"outcome": outcome[0]} if outcome else {})}))
    text = "Pick the column that names the policyholder, patient or clinic. All the rows of each go into one fold."
    if not group:
        text += " If the ID is a part of a longer text, such as a file name, pick that column."
    return Notice("prompt", text, tuple(offers), "Which rows belong together?")


def search_stopped(session: Session) -> Notice:
    """Say that the search for leaks ended early, and offer to start it again."""
    problem = session.search.problem
    how = "was cancelled" if isinstance(problem, Cancelled) else "broke off"
    why = f" {problem.message}" if isinstance(problem, InputError) else ""
    text = f"The search for hidden leaks {how}, so none is ruled out.{why}"
    return Notice("info", text, (SearchAgain("Search again"),))


def search_rows(leaks: "Leaks", study: "Study") -> Iterator[tuple[str, tuple[Notice, ...]]]:
    """Yield each search's title with the notices of its result."""
    for outcome in leaks.outcomes:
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
    """Withhold the tick for folds that passed their checks until the search for leaks has ended with no suspicion."""
    from foldstudio.audit.sentences import leak_sentence  # Loaded by the job that made the folds.

    # A plan with a test part or inner folds makes several claims, of which the heading has room for one.
    claim, _, others = result.verdict.partition(". ")
    claim, leaks = claim.removesuffix("."), session.search.leaks
    if leaks is None:
        state = search_stopped(session) if session.search.problem else Notice("working", "Searching for hidden leaks…")
    elif leaks.is_clear:
        state = Notice("passed", leak_sentence(leaks))
    else:
        text, heading = f"{others}\n{leak_sentence(leaks)}".strip(), f"{claim}, but a leak is not ruled out."
        return Notice("warning", text, (ShowLeaks("Show the searches"),), heading)
    return replace(
        state, text=f"{others}\n{result.balances[session.repeat]}\n{state.text}".strip(), heading=f"{claim}."
    )


def _verdict(result: "Result", session: Session) -> Notice:
    study = result.study
    if study.passed:
        return _after_search(result, session)
    text = "Scores from these folds cannot be trusted. The report can be exported, but not the labels."
    offers = (
        (_new_folds("Replace with sound folds", study),) if study.settings.fold_column and not session.parts else ()
    )
    return Notice("error", text, offers, result.verdict)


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
    """Withhold the tick for new folds if the file's own folds leak, since it could be read as passing those."""
    finding = _existing_folds(session)
    if finding is None or session.opened is None:
        return verdict
    return Notice(
        "warning" if verdict.tone != "error" and finding.severity == "warning" else verdict.tone,
        f"{verdict.text}\n{finding.message}",
        (*verdict.offers, *audit_offers(session.opened.suggestions, session.settings)),
        verdict.heading,
    )


def _new_folds(label: str, study: "Study") -> Apply:
    folds = study.choices.folds if study.plan.is_k_fold and 2 <= study.choices.folds <= 20 else None
    return Apply(label, {"fold_column": (), "folds": folds, "target": study.choices.target.name})


def _finding_notice(finding: Finding, study: "Study | None") -> Notice:
    offers = tuple(offers_for(finding.remedies))
    if finding.groups and study is not None:
        offers += (ShowGroups(f"Show the {study.data.groups.noun.of(len(finding.groups))}", finding.groups),)
    if any(remedy.setting == "dismiss" for remedy in finding.remedies):
        # A give-away's button says what the user vouches for.
        known = Dismiss("It is known in advance…", finding, "It is known before the outcome.")
        is_of_id = study is not None and set(finding.columns) <= set(study.data.groups.columns)
        offers += (known if finding.code == "giveaway-column" and not is_of_id else Dismiss("Dismiss…", finding),)
    if finding.dismissed and study is not None:
        others = tuple(text for text in study.settings.dismiss if not dismisses(text, finding))
        offers += (Apply("Reopen", {"dismiss": others}),)
    return Notice(finding.severity, finding.message, offers)


def export_notice(problem: BaseException) -> Notice:
    if not isinstance(problem, InputError):
        return replace(problem_notice(problem, "Nothing was written"), offers=())
    switches = [
        remedy for remedy in problem.remedies if remedy.value is True and remedy.setting in ExportRequest.declarations()
    ]
    offers = tuple(Apply(remedy.label, {remedy.setting: True}) for remedy in switches)
    only_asks = any(remedy.setting == "force" for remedy in switches)
    return Notice("warning" if only_asks else "error", problem.message, offers)
