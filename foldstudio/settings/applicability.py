"""Which settings go together. The form shows only those that apply, and the rest are refused with a reason."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import CHOOSE, Remedy
from foldstudio.base.words import GROUP, listing, quoted
from foldstudio.engine.methods import METHODS
from foldstudio.settings.plan import CUSTOM
from foldstudio.settings.settings import Settings
from foldstudio.settings.targets import NEW_PLACES, TARGETS, Target

MADE_ELSEWHERE = "given"
_TIME = "time"
_TEST_FROM = Remedy("Test on the latest rows", "test_from")
_ACCEPTED = {
    **{name: method.accepted_settings for name, method in METHODS.items()},
    CUSTOM: frozenset({"splitter", "folds", "seed", "size_by", "inner_folds"}),
    MADE_ELSEWHERE: frozenset({"folds", "seed", "size_by", "balance", "inner_folds", "test_from"}),
}
_OF_SOME_METHOD = frozenset().union(*_ACCEPTED.values())


def target_of(settings: Settings) -> Target:
    by_time = _TIME in _ACCEPTED.get(settings.method or "", ()) or bool(settings.fold_column and settings.time)
    return TARGETS[settings.target or ("later" if by_time or settings.test_from else "new")]


def default_method(settings: Settings) -> str:
    """The default before the data is seen; too few groups may yet turn stratified into greedy."""
    if target_of(settings).in_time_order and (settings.target or not settings.test_from):
        return _TIME
    return "stratified" if settings.outcome or settings.balance else "greedy"


def applicable_methods(settings: Settings) -> tuple[str, ...]:
    """The built-in methods that serve the target."""
    in_time_order = target_of(settings).in_time_order
    # An out-of-time test part serves a later target, whichever method divides the earlier rows.
    if in_time_order and settings.test_from:
        return tuple(METHODS)
    return tuple(name for name, method in METHODS.items() if (_TIME in method.accepted_settings) == in_time_order)


def applicable_settings(settings: Settings) -> frozenset[str]:
    return frozenset(Settings.declarations()) - {name for name, _, _ in _exclusions(settings)}


def without_inapplicable(settings: Settings) -> Settings:
    """The settings less those that the others rule out, for a form whose target or method has just changed."""
    if settings.method not in (None, CUSTOM, *applicable_methods(settings)):
        settings = replace(settings, method=None)
    if not settings.weight:
        settings = settings.without(_needing_weight(settings))
    # Dropping one setting can rule out another that depended on it.
    while unwanted := settings.given().keys() - applicable_settings(settings):
        settings = settings.without(unwanted)
    return settings


def needs_group(settings: Settings) -> bool:
    """Whether nothing says yet which rows stay together."""
    return not (settings.group or settings.no_group or settings.run_length or settings.target == NEW_PLACES)


def refuse_senseless(settings: Settings) -> None:
    """Raise for a setting that would be ignored, or one that is needed and missing."""
    given, labels = settings.given(), Settings.declarations()
    if needs_group(settings):
        raise InputError(
            "Say which column holds the ID whose rows must stay together.",
            Remedy("Choose the group column", "group"),
            Remedy("Split by row", "no_group", True),
        )
    _refuse_mismatched_method(settings)
    for name, reason, remedies in _exclusions(settings):
        # A seed is so often passed out of habit that an unused one gets a finding instead.
        if name in given and name != "seed":
            message = f"{quoted(labels[name].label)} does not apply here: {reason}."
            open_ones = (remedy for remedy in remedies if _adds_no_conflict(remedy, settings))
            raise InputError(message, *open_ones, Remedy("Do without it", name, None))
    if not settings.weight and _needing_weight(settings):
        raise InputError("Counting by weight needs an exposure column.", Remedy("Choose the exposure", "weight"))
    if (target_of(settings).in_time_order or settings.test_from) and not settings.time:
        raise InputError("Say which column puts the rows in time order.", Remedy("Choose the time column", "time"))
    if settings.method == CUSTOM and settings.splitter is None:
        raise InputError(
            "The custom method needs your splitting function, which only the command line and Python can name.",
            Remedy("Name the function", "splitter"),
            Remedy("Use the default method", "method", None),
        )


def adopting(settings: Settings, label: str, /, **wanted: Any) -> Remedy | None:
    """Return the changes that give a plan these settings. Folds that were made elsewhere are not ours to change."""
    # A test part of the latest rows stays, and then the method alone says whether the splits look ahead.
    wanted = wanted | ({"method": None} if settings.method == _TIME else {})
    if settings.target == NEW_PLACES and not settings.group:
        wanted = {"no_group": True} | wanted
    given, adopted = settings.given(), without_inapplicable(replace(settings, **wanted)).given()
    changes = [(name, adopted.get(name)) for name in {**wanted, **given} if adopted.get(name) != given.get(name)]
    return Remedy(label, *changes[0], tuple(changes[1:])) if changes and not settings.fold_column else None


def with_open_remedies(finding: Finding, settings: Settings) -> Finding:
    """Fit a finding's remedies to these settings, and drop those that they would refuse even so."""
    fitted = (_fitted(one, settings) for one in finding.remedies)
    return replace(finding, remedies=tuple(one for one in fitted if one and _is_open(one, settings)))


def _fitted(remedy: Remedy, settings: Settings) -> Remedy | None:
    """Have a new target leave behind the settings that it rules out, and drop further changes that change nothing."""
    if remedy.setting == "target" and not _is_open(remedy, settings):
        by_row = {"no_group": True} if needs_group(replace(settings, **remedy.changes)) else {}
        return adopting(settings, remedy.label, **remedy.changes | by_row)
    return replace(remedy, also=tuple((name, value) for name, value in remedy.also if getattr(settings, name) != value))


def _is_open(remedy: Remedy, settings: Settings) -> bool:
    # Naming a fold column starts an audit, which leaves behind the settings that are for making folds.
    if remedy.setting not in Settings.declarations() or remedy.setting == "fold_column":
        return True
    if remedy.value is CHOOSE:
        return remedy.setting in applicable_settings(settings)
    try:
        refuse_senseless(replace(settings, **remedy.changes))
    except InputError:
        return False
    return True


def _adds_no_conflict(remedy: Remedy, settings: Settings) -> bool:
    if remedy.value is CHOOSE:
        return True
    changed = replace(settings, **remedy.changes)
    lost = applicable_settings(settings) - applicable_settings(changed) - {"seed"}
    return lost.isdisjoint(settings.given()) and changed.method in (None, CUSTOM, *applicable_methods(changed))


def _needing_weight(settings: Settings) -> list[str]:
    return [name for name in ("size_by", "unit") if getattr(settings, name) == "weight"]


def _refuse_mismatched_method(settings: Settings) -> None:
    if settings.fold_column or settings.method in (None, CUSTOM, *applicable_methods(settings)):
        return
    target = target_of(settings)
    predicts = GROUP.put_into(target.predicts)
    if target.in_time_order:
        message = f"To predict {predicts}, training has to come first in time, which {settings.method} does not ensure."
        raise InputError(message, Remedy("Split in time order", "method", _TIME), _TEST_FROM)
    raise InputError(
        f"The {settings.method} method is for predicting later dates, not {predicts}.",
        Remedy("Predict later dates", "target", "later"),
        Remedy("Use the default method", "method", None),
    )


def _exclusions(settings: Settings) -> Iterator[tuple[str, str, tuple[Remedy, ...]]]:
    """Each setting that the others rule out, with the reason and any other way out."""
    yield from _excluded_by_method(settings)
    for name, declared in Settings.declarations().items():
        yield from ((name, one.reason, ()) for one in declared.unless if one.holds(settings))


def _excluded_by_method(settings: Settings) -> Iterator[tuple[str, str, tuple[Remedy, ...]]]:
    method = MADE_ELSEWHERE if settings.fold_column else settings.method or default_method(settings)
    accepted = set(_ACCEPTED[method])
    target = target_of(settings)
    if settings.test_from or (target.in_time_order and method == MADE_ELSEWHERE):
        accepted |= {_TIME, "gap", "window"}
    if target.in_time_order:
        accepted.add(_TIME)
        # Only new groups are drawn by chance; periods are not.
        is_cut_by_time = method == _TIME or (method == "holdout" and not settings.inner_folds)
        if is_cut_by_time and not target.whole_groups:
            accepted.discard("seed")
        if method == CUSTOM:
            accepted.discard("inner_folds")
    if method not in (MADE_ELSEWHERE, _TIME) and not settings.method:
        # Asking for balance is enough to make the default stratified.
        accepted.add("balance")
    for name in sorted(_OF_SOME_METHOD - accepted):
        users = [one for one in (*METHODS, CUSTOM) if name in _ACCEPTED[one]]
        if method == MADE_ELSEWHERE and name in ("gap", "window"):
            yield name, "no time order is checked", (Remedy("Choose the time column", _TIME),)
        elif method == MADE_ELSEWHERE:
            timed = (Remedy("Check the time order", "target", "later"),) if name == _TIME else ()
            yield name, "it is for making folds, and these come from a column of the data", timed
        elif name == "inner_folds":
            yield name, "folds within a back-test's training rows would tune a model on the future", ()
        else:
            remedies = (Remedy(f"Use the {users[0]} method", "method", users[0]),) if len(users) <= 2 else ()
            yield (
                name,
                f"it is for {listing(users, most=len(users))}, and the method is {method}",
                (*remedies, *((_TEST_FROM,) if name == _TIME else ())),
            )
