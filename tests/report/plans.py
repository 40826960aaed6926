"""One study of every kind that the charts and the report have to describe."""

import numpy as np

from tests.studies import portfolio, study_of


def with_blank_ids():
    frame = portfolio()
    frame.loc[::25, "policy"] = None
    return frame


def with_labels(frame, labels, column="cv"):
    """Deals labels to whole policies in turn. Rows without an ID get one too."""
    numbers = frame["policy"].fillna("P000").str[1:].astype(int)
    return frame.assign(**{column: np.array(labels, dtype=object)[numbers % len(labels)]})


def _overlapping(n_rows, n_splits, frame, y):
    numbers = frame["policy"].str[1:].astype(int).to_numpy()
    return [(np.flatnonzero(numbers % 4 == 3), np.flatnonzero(numbers % 4 <= last)) for last in range(n_splits)]


def _made(frame=None, **settings):
    return lambda: (portfolio() if frame is None else frame(), {"group": "policy", "outcome": "loss", **settings})


def _audited(labels, frame=portfolio, **settings):
    return _made(lambda: with_labels(frame(), labels), fold_column="cv", **settings)


PLANS = {
    "stratified": _made(balance=["region", "claim"]),
    "classes": _made(outcome="region"),
    "no outcome": _made(outcome=None),
    "no groups": _made(group=(), no_group=True, outcome="claim"),
    "known": _made(target="known"),
    "exposure": _made(weight="exposure", unit="weight"),
    "sized by groups": _made(size_by="groups"),
    "random": _made(method="random"),
    "repeats": _made(repeats=4, folds=3),
    "test share": _made(test_share=0.2, folds=12),
    "excluded": _made(with_blank_ids, blank_ids="exclude", test_share=0.2),
    "leave-one-out": _made(method="leave-one-out"),
    "two parts": _made(method="holdout"),
    "three parts": _made(with_blank_ids, blank_ids="exclude", method="holdout", shares="60,20,20"),
    "time": _made(method="time", time="year", folds=4, gap=1),
    "new and later": _made(target="new-later", time="year", folds=3),
    "nested": _made(inner_folds=2, folds=3, repeats=2, test_share=0.2, weight="exposure"),
    "nested classes": _made(outcome="region", inner_folds=3, method="holdout", repeats=2),
    "dated folds": _made(time="year", test_from=2020, target="new"),
    "dated holdout": _made(time="year", test_from=2020, method="holdout"),
    "sliding": _made(method="time", time="year", folds=3, gap="1y", window="3y", test_from=2021),
    "custom": _made(method="custom", splitter=_overlapping, folds=3),
    "kept": _made(lambda: with_labels(portfolio(), ["1", "2", "3", None]), keep_folds="cv", folds=3),
    "audited names": _audited(["east", 'we"st\\', "Holdout"]),
    "audited with blank IDs": _audited(["1.0", "2.0", "-1"], with_blank_ids, blank_ids="exclude"),
    "audited roles": _audited(["Train", "training", "TEST"]),
    "leaking": _made(lambda: portfolio().assign(cv=lambda frame: frame.index % 3), fold_column="cv"),
    "out of order": _audited(["1", "2"], time="year"),
    "one label": _audited(["1"]),
}
FAILING = ("leaking", "out of order", "one label")


def planned(name):
    frame, settings = PLANS[name]()
    return study_of(frame, **settings)
