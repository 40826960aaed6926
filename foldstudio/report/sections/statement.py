"""The plan in a few sentences, fit to paste into a paper or a filing."""

import numpy as np

from foldstudio.audit.sentences import shows_outcome
from foldstudio.base.arrays import Ints
from foldstudio.base.settings.durations import length_in_words, length_of
from foldstudio.base.words import ROW, SPLIT, Noun, agree, listing, percent, quoted, upper_first
from foldstudio.models.names import MODEL_TITLES
from foldstudio.report.presenter import Presenter, period, span
from foldstudio.report.sections.background import PRODUCT
from foldstudio.scoring.weighting.units import UNITS
from foldstudio.scoring.wording import scoring_sentence
from foldstudio.settings.applicability import applicable_settings
from foldstudio.study.checking import only_test_part_is_later
from foldstudio.study.planning.follow_up import censored_by_split

_SPELLED = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def statement(presenter: Presenter) -> str:
    study = presenter.study
    if not study.passed:
        return f"{_failed(presenter)} {scoring_text(presenter)} {_software(presenter)}"
    design = [_design(presenter), _matches(presenter), _stratification(presenter), _order(presenter)]
    left_out = [*_kept_apart(presenter), _excluded(presenter), *_outcome(presenter)]
    scoring = [_scored(presenter), _events(presenter), _nesting(presenter), _models(presenter), scoring_text(presenter)]
    return " ".join(filter(None, [*design, *left_out, *scoring, _software(presenter)]))


def held_out(presenter: Presenter) -> str:
    """Say only what is held out."""
    study = presenter.study
    is_later = study.choices.target.in_time_order and not only_test_part_is_later(study.plan, study.choices)
    what = "Later periods." if is_later else f"Whole {presenter.group.many}." if presenter.keeps_groups else "Rows."
    return " ".join(filter(None, [what, _design(presenter), _order(presenter), *_kept_apart(presenter)]))


def scoring_text(presenter: Presenter) -> str:
    """Name the metric and the weighting unit. Without an outcome, no metric is the default."""
    study, choices = presenter.study, presenter.study.choices
    if study.data.outcome is None and not study.settings.metric:
        return f"No metric was chosen. Score with {presenter.group.put_into(UNITS[choices.unit].wording)}."
    return scoring_sentence(choices.metric, choices.unit, presenter.group, study.data.positive_label)


def _design(presenter: Presenter) -> str:
    plan = presenter.study.plan
    return (_folds if plan.is_k_fold else _holdout if plan.is_holdout else _splits)(presenter)


def _outcome(presenter: Presenter) -> list[str]:
    study = presenter.study
    cut = "Each training row's follow-up is censored where its split's validation period begins."
    return (
        [study.data.outcome.statement, cut if any(censored_by_split(study.data, study.plan)) else ""]
        if study.data.outcome
        else []
    )


def _stratification(presenter: Presenter) -> str:
    study, parts = presenter.study, presenter.part.many
    if study.choices.stratifies:
        names = [presenter.name_of(variable) for variable in study.data.variables]
        return f"The {parts} are stratified by {listing(names, most=12)}."
    return f"The {parts} are not stratified." if study.choices.method in ("greedy", "random", "holdout") else ""


def _scored_parts(presenter: Presenter) -> Ints:
    """Return the places, among the first repeat's parts, of those that are validated."""
    plan = presenter.study.plan
    return np.arange(len(presenter.labels)) if plan.has_column_per_split else plan.labellings[0].validated


def _scored(presenter: Presenter) -> str:
    """Count the rows that are validated and have an outcome, and their groups."""
    data, plan = presenter.study.data, presenter.study.plan
    membership, is_scored = plan.membership(), np.zeros(len(data.table), bool)
    is_scored[membership.rows[np.isin(membership.folds, _scored_parts(presenter))]] = True
    unknown = 0 if data.outcome is None else int(np.count_nonzero(is_scored & ~data.outcome.known))
    if data.outcome is not None:
        is_scored &= data.outcome.known
    rows, groups = int(is_scored.sum()), int(np.count_nonzero(np.bincount(data.groups.codes[is_scored])))
    of_groups = f" of {presenter.group.counted(groups)}" if presenter.grouped else ""
    lacking = f", and not the {unknown:,} without a usable outcome" if unknown else ""
    return f"{'The first repeat' if plan.repeats > 1 else 'Validation'} scores {ROW.counted(rows)}{of_groups}{lacking}."


def _events(presenter: Presenter) -> str:
    """Count each validated part's events: the rows of the positive or rarest class, or those that are not zero."""
    data, outcomes, parts = presenter.study.data, presenter.balance.outcomes, _scored_parts(presenter)
    if data.outcome is None or not shows_outcome(presenter.shown_balance, data):
        return ""
    if events := outcomes.events:
        counts, value = events.rows[parts], quoted(events.label)
    elif (amounts := outcomes.amounts) and (amounts.nonzero_rows < amounts.known_rows).any():
        counts, value = amounts.nonzero_rows[parts], "not zero"
    else:
        return ""
    each = f", {span(counts)} per {presenter.part.one}" if len(parts) > 1 else ""
    return f"The outcome, {data.outcome.name}, is {value} in {int(counts.sum()):,} of those rows{each}."


def _models(presenter: Presenter) -> str:
    fits = presenter.study.fits
    if not fits or not fits.models:
        return ""
    models = listing([MODEL_TITLES[one.kind] for one in fits.models])
    return f"For reference, each split's training rows are used to tune and fit {models}."


def _software(presenter: Presenter) -> str:
    study = presenter.study
    if study.settings.fold_column:
        return f"The splits were made elsewhere and checked with {PRODUCT}."
    seed = f"seed {study.choices.seed}" if "seed" in applicable_settings(study.settings) else ""
    if study.origin == "stored":
        # The release that made them may have been an earlier one.
        return f"The splits were made with Fold Studio{seed and f' ({seed})'} and checked with {PRODUCT}."
    return f"The splits were made with {PRODUCT}{seed and f' ({seed})'}."


def _failed(presenter: Presenter) -> str:
    plan = presenter.study.plan
    return (
        f"This plan of {SPLIT.counted(plan.split_count)} failed its checks. "
        f"Scores from it do not show how well a model will predict {presenter.predicts}."
    )


def _folds(presenter: Presenter) -> str:
    plan = presenter.study.plan
    noun, counts = _held_out_counts(presenter)
    validated = plan.labellings[0].validated
    held_out, folds = int(counts[validated].sum()), len(validated)
    if any(len(one.validated) != folds for one in plan.labellings):
        kind = "Cross-validation"
    elif held_out == folds > 2 or presenter.study.choices.method == "leave-one-out":
        kind = "Leave-one-out cross-validation"
    else:
        kind = f"{upper_first(_spelled(folds))}-fold cross-validation"
    repeated, once = (f", repeated {_times(plan.repeats)}", "once in each repeat") if plan.repeats > 1 else ("", "once")
    whole = " whole," if presenter.keeps_groups else ""
    return f"{kind} {_grouping(presenter)}{repeated}: each of {noun.counted(held_out)} is held out{whole} {once}."


def _holdout(presenter: Presenter) -> str:
    repeats = presenter.study.plan.repeats
    opening = f"A holdout {_grouping(presenter)}" + (
        f", repeated {_times(repeats)}. In the first" if repeats > 1 else ""
    )
    return (
        f"{opening}{',' if repeats > 1 else ':'} the model is trained on {_held(presenter, 0)} "
        f"and scored on another {_held(presenter, 1)}."
    )


def _splits(presenter: Presenter) -> str:
    study, sizes = presenter.study, presenter.study.split_sizes
    splits = f"{_spelled(study.plan.split_count)} {SPLIT.of(study.plan.split_count)}"
    kind = "Back-testing in" if study.choices.target.in_time_order else "Validation on"
    grouping = f" {_grouping(presenter)}" if presenter.keeps_groups or not study.choices.target.in_time_order else ""
    others = f" of other {presenter.group.many}" if presenter.keeps_groups else ""
    return (
        f"{kind} {splits}{grouping}: each trains on {span(sizes.train_rows)} {ROW.of(int(sizes.train_rows.max()))} "
        f"and is scored on {span(sizes.validate_rows)} {'' if others else 'other '}"
        f"{ROW.of(int(sizes.validate_rows.max()))}{others}."
    )


def _order(presenter: Presenter) -> str:
    study = presenter.study
    times, windows = presenter.times, study.split_sizes.validate_times
    choices = study.choices
    if times is None or windows is None or not (choices.target.in_time_order or choices.test_from) or windows.max() < 0:
        return ""
    lengths = (("gap", choices.gap), ("training window", choices.window))
    limits = [f"a {name} of {length_in_words(length_of(length), times.name)}" for name, length in lengths if length]
    left_out = f", with {listing(limits)}" if limits else ""
    covered = period(times, int(windows[windows >= 0].min()), int(windows.max()))
    if only_test_part_is_later(study.plan, choices):
        return f"By {times.name}, the folds are from {covered}, and all come before the test part{left_out}."
    return f"By {times.name}, training always comes before scoring{left_out}. Scoring covers {times.name} {covered}."


def _kept_apart(presenter: Presenter) -> list[str]:
    """Word the parts that are never validated, and whether a group's rows may be divided."""
    plan, sentences = presenter.study.plan, []
    labelling = plan.labellings[0]
    if plan.is_partition:
        first = "In the first repeat, a" if plan.repeats > 1 and presenter.study.settings.fold_column else "A"
        for part in sorted(set(range(len(labelling.labels))) - set(labelling.validated.tolist())):
            if not labelling.trains[part]:
                sentences.append(f"{first} test part of {_held(presenter, part)} is set aside for one final score.")
            elif plan.is_k_fold:
                sentences.append(f"{first} part of {_held(presenter, part)} is used only for training.")
    study, test = presenter.study, labelling.test_rows
    if plan.has_column_per_split and plan.has_test_part:
        sentences.append(f"A test part of {ROW.counted(int(test.sum()))} is set aside for one final score.")
    if plan.has_test_part and study.choices.test_from and (times := presenter.times):
        ranks = times.ranks[test]
        shared = presenter.keeps_groups and not study.choices.target.whole_groups
        known = f", and may hold {presenter.group.many} that are also in the folds" if shared else ""
        sentences.append(f"It is from {period(times, int(ranks.min()), int(ranks.max()))}{known}.")
    if presenter.grouped and not presenter.keeps_groups:
        sentences.append(f"The same {presenter.group.one} may be on both sides of a split.")
    return sentences


def _matches(presenter: Presenter) -> str:
    groups = presenter.study.data.groups
    if groups.matched_rows is None:
        return ""
    pairs, things = groups.matched_rows.shape[1], "IDs" if groups.ids else "rows"
    if not pairs:
        return f"No two {things} were found to be one entity."
    return (
        f"{pairs:,} {agree(pairs, 'pair', 'pairs')} of {things} that {agree(pairs, 'seems', 'seem')} to be one entity "
        f"{agree(pairs, 'is', 'are each')} treated as one {groups.noun.one}."
    )


def _nesting(presenter: Presenter) -> str:
    plan, target = presenter.study.plan, presenter.study.choices.target
    if not plan.inner:
        return ""
    counts = span(np.array([len(inner.labels) for inner in plan.inner]))
    is_grouped = presenter.grouped and (target.whole_groups or target.in_time_order)
    whole = f" that keep each {presenter.group.one} whole" if is_grouped else ""
    return f"For tuning, each split's training rows are divided again, into {counts} inner folds{whole}."


def _excluded(presenter: Presenter) -> str:
    count = presenter.excluded_rows
    return f"{ROW.counted(count)} without an ID {agree(count, 'is', 'are')} left out." if count else ""


def _grouping(presenter: Presenter) -> str:
    if not presenter.keeps_groups:
        return "by row"
    columns, links = list(presenter.study.data.groups.columns), presenter.link_columns
    if presenter.study.data.groups.unblocked:
        return "in spatial blocks" + (f" that keep the rows of each {listing(columns)} together" if columns else "")
    if length := presenter.study.settings.run_length:
        return f"grouped in runs of {length:,} consecutive rows"
    if not columns:
        return "grouped by matching rows"
    if pattern := presenter.study.settings.group_pattern:
        columns[0] = f"the part of {columns[0]} that matches {quoted(pattern, len(pattern))}"
    return f"grouped by {listing(columns)}" + (f" and linked by {listing(links)}" if links else "")


def _held_out_counts(presenter: Presenter) -> tuple[Noun, Ints]:
    """Word what is held out in one piece, and how many of those each part has."""
    return (presenter.group, presenter.balance.groups) if presenter.keeps_groups else (ROW, presenter.balance.rows)


def _held(presenter: Presenter, part: int) -> str:
    noun, counts = _held_out_counts(presenter)
    share = presenter.balance.rows[part] / presenter.study.data.groups.sizes.sum()
    return f"{noun.counted(int(counts[part]))} ({percent(share)} of the rows)"


def _spelled(number: int) -> str:
    return _SPELLED[number] if number < len(_SPELLED) else f"{number:,}"


def _times(count: int) -> str:
    return "twice" if count == 2 else f"{_spelled(count)} times"
