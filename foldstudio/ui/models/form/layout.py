"""Arranges the form's settings by the job that they serve."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Section:
    """A section is a titled run of settings. A closed drawer shows only those that the user has set."""

    title: str
    names: tuple[str, ...]
    is_drawer: bool = False
    # The line that an open drawer starts with.
    about: str = ""


SECTIONS = (
    Section("Columns", ("group", "outcome", "follow_up", "horizon", "weight", "outcome_is")),
    Section(
        "More about the columns",
        (
            *("link", "group_pattern", "run_length", "blank_ids", "join_matches", "exact_ids"),
            *("outcome_kind", "positive", "censored", "follow_up_unit"),
        ),
        is_drawer=True,
    ),
    Section("The model will predict", ("target", "time", "latitude", "longitude", "easting", "northing", "area")),
    Section("Make folds", ("method", "folds", "shares", "test_share")),
    Section(
        "More about the folds",
        ("seed", "repeats", "inner_folds", "balance", "size_by", "time_format", "test_from", "gap", "window"),
        is_drawer=True,
    ),
    Section("Other jobs", ()),
    Section(
        "Check someone's folds",
        ("fold_column",),
        is_drawer=True,
        about="Folds in this file are checked for leaks. To check train and test files, open them together.",
    ),
    Section(
        "Add next month's rows",
        ("keep_from", "keep_folds"),
        is_drawer=True,
        about="Groups that have a fold keep it, and new ones are added.",
    ),
    Section(
        "Score models",
        (
            *("metric", "tweedie_power", "unit", "prediction", "tariff", "prediction_is", "by", "threshold"),
            *("fit", "fit_all", "long_fit", "score_test"),
        ),
        is_drawer=True,
    ),
)
