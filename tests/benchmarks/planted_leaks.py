"""Plants leaks in a clean table, for leaks.py. A planter returns None if the table does not suit it."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Case:
    frame: pd.DataFrame
    group: str | None
    outcome: str
    source: np.ndarray | None = None  # What honest folds would keep together.
    planted: tuple[str, ...] = ()  # What an honest model would do without.

    @property
    def y(self):
        return self.frame[self.outcome]

    @property
    def units(self):
        return pd.factorize(self.frame[self.group])[0] if self.group else np.arange(len(self.frame))

    @property
    def is_amount(self):
        return pd.api.types.is_numeric_dtype(self.y) and self.y.nunique() > 10

    @property
    def measurements(self):
        numbers = self.frame.drop(columns=self.outcome).select_dtypes("number")
        return [name for name in numbers if numbers[name].nunique() > 10 and not _is_serial(numbers[name])]


def _is_serial(column):
    return column.is_unique and column.is_monotonic_increasing


def _taken(case, rows):
    """Those rows, numbered afresh as an export would number them."""
    frame = case.frame.iloc[rows].reset_index(drop=True)
    for name in case.frame.select_dtypes("integer"):
        if _is_serial(case.frame[name]):
            frame[name] = np.arange(1, len(frame) + 1)
    return frame


def _repeated(case, units, rng):
    """The table made of those groups or rows, shuffled, each under an ID of its own."""
    all_units = case.units
    members = [np.flatnonzero(all_units == unit) for unit in rng.permutation(units)]
    rows = np.concatenate(members)
    frame = _taken(case, rows)
    if case.group:
        frame[case.group] = np.repeat(np.arange(len(members)) + 101, [len(one) for one in members])
    return replace(case, frame=frame, source=all_units[rows])


def copied(case, rng, share=0.15):
    units = np.unique(case.units)
    return _repeated(case, np.r_[units, rng.choice(units, max(2, int(share * len(units))), replace=False)], rng)


def renamed(case, rng):
    case = copied(case, rng, 0.08)
    return replace(case, frame=case.frame.assign(scan=[f"{n:08x}.png" for n in rng.integers(2**32, size=len(case.y))]))


def resampled(case, rng):
    units = np.unique(case.units)
    return _repeated(case, rng.choice(units, len(units)), rng)


def copied_text(case, rng):
    """A text comes again with its outcome, beside other details."""
    if case.group:
        return None
    case = copied(case, rng)
    words = ["".join(rng.choice(list("aeioubdklmnrst"), rng.integers(3, 8))) for _ in range(400)]
    texts = np.array([" ".join(rng.choice(words, 18)) for _ in range(case.source.max() + 1)])
    frame = case.frame.assign(remarks=texts[case.source])
    again = np.flatnonzero(pd.Series(case.source).duplicated())
    for name in case.measurements[:2]:
        frame.loc[again, name] = rng.choice(frame[name], len(again))
    return replace(case, frame=frame)


def _blended(case, first, second, share, noise, rng):
    """Rows on the way from `first` to `second`, with noise in standard deviations, rounded as the table is."""
    frame = _taken(case, np.where(share < 0.5, first, second) if noise.any() else first)
    for name in case.measurements + [case.outcome] * case.is_amount:
        values = case.frame[name].to_numpy(float)
        known = values[~np.isnan(values)]
        digits = next((n for n in range(6) if np.allclose(known, known.round(n), rtol=0, atol=1e-7)), 6)
        between = values[first] + share * (values[second] - values[first])
        frame[name] = (between + noise * known.std() * rng.normal(size=len(first))).round(digits)
    return frame


def _suits_twins(case):
    return not case.group and len(case.measurements) >= 3


def smote(case, rng):
    """The rarest class, or the top fifth of an amount, is tripled along the lines to its five nearest rows."""
    if not _suits_twins(case):
        return None
    rare = np.flatnonzero(
        case.y >= case.y.quantile(0.8) if case.is_amount else case.y == case.y.value_counts().idxmin()
    )
    if len(rare) < 10:
        return None
    numbers = case.frame[case.measurements]
    points = ((numbers - numbers.mean()) / numbers.std()).fillna(0).to_numpy()[rare]
    nearest = ((points[:, None] - points) ** 2).sum(axis=2).argsort(axis=1)[:, 1:6]
    seeds = rng.integers(len(rare), size=2 * len(rare))
    rows = np.arange(len(case.y))
    first, second = np.r_[rows, rare[seeds]], np.r_[rows, rare[nearest[seeds, rng.integers(5, size=len(seeds))]]]
    share = np.r_[np.zeros(len(rows)), rng.random(len(seeds))]
    order = rng.permutation(len(first))
    frame = _blended(case, first[order], second[order], share[order], np.zeros(len(order)), rng)
    return replace(case, frame=frame, source=np.where(share < 0.5, first, second)[order])


def jittered(case, rng):
    if not _suits_twins(case):
        return None
    count = len(case.y)
    first = np.r_[np.arange(count), rng.choice(count, count // 3, replace=False)]
    order = rng.permutation(len(first))
    rows = first[order]
    return replace(case, frame=_blended(case, rows, rows, 0, 0.05 * (order >= count), rng), source=rows)


def remeasured(case, rng):
    """Each of a few entities is measured 4 or 15 times, with no ID and in no order."""
    if not _suits_twins(case):
        return None
    times = rng.choice([4, 15])
    rows = rng.permutation(np.repeat(rng.choice(len(case.y), max(30, len(case.y) // times), replace=False), times))
    return replace(case, frame=_blended(case, rows, rows, 0, np.full(len(rows), 0.1), rng), source=rows)


def beside_others(case, rng):
    """The entities' measurements stand beside as many again that change from row to row."""
    if not (case := remeasured(case, rng)):
        return None
    others = rng.normal(50, 10, (max(3, len(case.measurements)), len(case.y))).round(1)
    return replace(case, frame=case.frame.assign(**{f"v{n}": values for n, values in enumerate(others)}))


def consecutive(case, rng):
    """Readings drift from one row of the table to another in ten steps."""
    if not _suits_twins(case):
        return None
    knots = rng.choice(len(case.y), 51, replace=False)
    step = np.arange(500)
    frame = _blended(case, knots[step // 10], knots[step // 10 + 1], step % 10 / 10, np.full(500, 0.05), rng)
    return replace(case, frame=frame, source=step // 50)


def _codes(case, rng):
    return rng.choice(np.arange(10, 990), case.units.max() + 1, replace=False)[case.units]


def _hiding(case, group, **columns):
    return Case(case.frame.drop(columns=case.group).assign(**columns), group, case.outcome, case.units)


def ungrouped(case, rng):
    return case.group and _hiding(case, None, ref=_codes(case, rng))


def finer_group(case, rng):
    """The group is a pair of rows, as an admission is, and its owner has a heading that says nothing."""
    if not case.group:
        return None
    pairs = case.units * 1000 + case.frame.groupby(case.group).cumcount().to_numpy() // 2
    return _hiding(case, "episode", episode=5000 + pd.factorize(pairs)[0], ref=_codes(case, rng))


def inside_name(case, rng):
    if not case.group:
        return None
    takes = case.frame.groupby(case.group).cumcount()
    return _hiding(case, None, item=[f"rec_k{a}_{b:02}.wav" for a, b in zip(_codes(case, rng), takes, strict=True)])


def respelled(case, rng):
    """Half of the groups have another spelling of their ID in every second row."""
    if not case.group:
        return None
    other = rng.choice(["P{}", "P{:04}-2", "P{:04}/E1"])
    changed = (case.units % 2 == 0) & (case.frame.groupby(case.group).cumcount() % 2 == 1)
    ids = [(other if is_new else "P{:04}").format(n) for n, is_new in zip(_codes(case, rng), changed, strict=True)]
    return _hiding(case, "key", key=ids)


def _adding(case, **columns):
    return replace(case, frame=case.frame.assign(**columns), planted=tuple(columns))


def product(case, rng, noise=0.0):
    if not case.is_amount:
        return None
    count = 1 + rng.poisson(2, len(case.y))
    return _adding(case, v1=count, v2=(case.y / count * rng.normal(1, noise, len(count))).round(3))


def noisy_product(case, rng):
    return product(case, rng, 0.03)


def difference(case, rng):
    if not case.is_amount:
        return None
    start = (rng.uniform(0, 5, len(case.y)) * case.y.std()).round(2)
    return _adding(case, v1=start, v2=start + case.y)


def any_flag(case, rng):
    if case.y.nunique() != 2:
        return None
    flags = rng.random((len(case.y), 4)) < 0.1
    flags[np.arange(len(flags)), rng.integers(4, size=len(flags))] = True
    flags &= (case.y == case.y.value_counts().idxmin()).to_numpy()[:, None]
    return _adding(case, **{f"v{n}": flags[:, n].astype(int) for n in range(4)})


def _as_number(case):
    return case.y if pd.api.types.is_numeric_dtype(case.y) else (case.y == case.y.mode()[0]).astype(float)


def _with_trades(case, rng):
    """Add a category with about four rows for each value, and group the outcome by it."""
    trade = np.char.add("c", rng.integers(len(case.y) // 4, size=len(case.y)).astype(str))
    return replace(case, frame=case.frame.assign(trade=trade)), _as_number(case).groupby(trade)


def encoded(case, rng):
    """A small category is given its smoothed mean outcome."""
    case, by = _with_trades(case, rng)
    return _adding(case, v1=((by.transform("sum") + 2 * _as_number(case).mean()) / (by.transform("size") + 2)).round(4))


def looking_ahead(case, rng):
    """The next outcome of the group, or a centred mean of three."""
    if not case.group or not case.is_amount:
        return None
    by = case.y.groupby(case.units)
    if rng.random() < 0.5:
        return _adding(case, v1=by.shift(-1))
    return _adding(case, v1=by.transform(lambda y: y.rolling(3, center=True, min_periods=1).mean()).round(3))


def summarised(case, rng):
    """A small category's median, maximum, total or logarithm of the mean, half of the time without the category."""
    with_key, by = _with_trades(case, rng)
    how = rng.choice(["median", "max", "sum", "mean"] if case.is_amount else ["sum", "mean"])
    values = by.transform(how)
    values = np.log(values - values.min() + values.std()) if how == "mean" else values
    return _adding(with_key if rng.random() < 0.5 or not case.is_amount else case, v1=values.round(4))


def relative(case, rng):
    """The row's share of its category's total, its distance from the mean, its standard score or its rank."""
    case, by = _with_trades(case, rng)
    y = _as_number(case)
    gap = y - by.transform("mean")
    forms = y / by.transform("sum"), gap, gap / by.transform("std"), by.rank(pct=True)
    return _adding(case, v1=forms[rng.integers(4)].replace([np.inf, -np.inf], np.nan).round(4))


def running(case, rng):
    """An exponential mean, or the highest of the last few, that takes in the row's own outcome."""
    if not case.is_amount:
        return None
    span, is_adjusted, is_mean = rng.integers(2, 8), bool(rng.integers(2)), rng.random() < 0.6
    by = case.y.groupby(case.units if case.group else np.zeros(len(case.y)))
    if is_mean:
        return _adding(case, v1=by.transform(lambda y: y.ewm(span=span, adjust=is_adjusted).mean()).round(4))
    return _adding(case, v1=by.transform(lambda y: y.rolling(span, min_periods=1).max()))


PLANTERS = {
    "copies": (copied, renamed, resampled, copied_text),
    "twins": (smote, jittered, remeasured, beside_others, consecutive),
    "entities": (ungrouped, finer_group, inside_name, respelled),
    "formulas": (product, noisy_product, difference, any_flag, encoded, looking_ahead),
    "summaries": (summarised, relative, running),
}
