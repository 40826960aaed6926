"""The plan in a few sentences, fit to paste into a paper or a filing."""

import numpy as np

from foldstudio.audit.checks.time_limits import rows_in_test_part
from foldstudio.base.arrays import Ints
from foldstudio.base.durations import length_in_words, length_of
from foldstudio.base.words import ROW, SPLIT, Noun, agree, listing, percent, quoted, upper_first
from foldstudio.report.presenter import Presenter, period, span
from foldstudio.scoring.wording import scoring_sentence
from foldstudio.study.checking import only_test_part_is_later

_SPELLED = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def statement(presenter: Presenter) -> str:
    study = presenter.study
    describe = _folds if study.plan.is_k_fold else _holdout if study.plan.is_holdout else _splits
    sentences = (
        [describe(presenter), _order(presenter), *_kept_apart(presenter), _nesting(presenter)]
        if study.passed
        else [_failed(presenter)]
    )
    scoring = scoring_sentence(study.choices.metric, study.choices.unit, presenter.group, presenter.positive_class)
    return " ".join(filter(None, [*sentences, _matches(presenter), _excluded(presenter), scoring]))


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
    times, windows = study.data.times, study.split_sizes.validate_times
    choices = study.choices
    if times is None or windows is None or not (choices.target.in_time_order or choices.test_from) or windows.max() < 0:
        return ""
    lengths = (("gap", choices.gap), ("training window", choices.window))
    limits = [f"a {name} of {length_in_words(length_of(length), times.name)}" for name, length in lengths if length]
    left_out = f", with {listing(limits)}" if limits else ""
    covered = period(times, int(windows[windows >= 0].min()), int(windows.max()))
    if only_test_part_is_later(study.plan, choices):
        return f"By {times.name}, the folds are from {covered}, and all come before the test part{left_out}."
    return f"By {times.name}, training always comes before scoring{left_out}. The rows scored are from {covered}."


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
    study, test = presenter.study, rows_in_test_part(labelling)
    if plan.has_column_per_split and plan.has_test_part:
        sentences.append(f"A test part of {ROW.counted(int(test.sum()))} is set aside for one final score.")
    if plan.has_test_part and study.choices.test_from and (times := study.data.times):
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
