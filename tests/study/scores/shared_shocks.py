"""How often a whole study names a winner where rows share shocks, with nothing but the table to find them by.

Run it with `python -m tests.study.scores.shared_shocks`.
"""

import sys
from functools import partial

import numpy as np
import pandas as pd

from tests.studies import study_of

POLICY, MONTH = np.arange(1200) // 12, np.arange(1200) % 12


def book(random, codes, is_real):
    """Give a fifth of the variance of the outcome's noise, and of each model's, to what rows of one code share.

    With `is_real`, the RMSE of "a" is 10% lower than that of "b".
    """
    shared, own = random.normal(size=(3, codes.max() + 1))[:, codes], random.normal(size=(3, len(codes)))
    noise, one, other = shared * 0.2**0.5 + own * 0.8**0.5
    truth = 10 + 2 * random.normal(size=len(codes))
    models = {"a": truth + one * (0.112 if is_real else 0.5), "b": truth + other * 0.5}
    return pd.DataFrame({"policy": POLICY, "fold": POLICY % 5, "loss": truth + noise, **models})


def by_agents(random, is_real):
    agents = random.integers(20, size=len(POLICY))
    return book(random, agents, is_real).assign(vm=agents + 1), {"fold_column": "fold"}


def by_months(random, is_real, has_days=False):
    days = random.integers(28, size=len(MONTH)) * has_days
    dates = pd.date_range("2020-01-01", periods=12, freq="MS")[MONTH] + pd.to_timedelta(days, "D")
    return book(random, MONTH, is_real).drop(columns="fold").assign(when=dates), {"time": "when", "target": "later"}


def by_a_scale(random, is_real):
    """No shocks are shared. With `is_real`, "b" misses a steep rise at the low end of a scale."""
    scale = random.integers(18, 78, size=len(POLICY))
    frame = book(random, np.arange(len(POLICY)), False)
    rise = 4 * is_real * np.exp((18 - scale) / 4)
    return frame.assign(vm=scale, loss=frame["loss"] + rise, a=frame["a"] + rise), {"fold_column": "fold"}


CASES = {
    "20 agents": by_agents,
    "12 months": by_months,
    "12 months, by day": partial(by_months, has_days=True),
    "a scale": by_a_scale,
}


def share_with_winner(case, runs, is_real, seed=1):
    random, named = np.random.default_rng(seed), 0
    for _ in range(runs):
        frame, settings = CASES[case](random, is_real)
        study = study_of(frame, group="policy", outcome="loss", prediction=("a", "b"), **settings)
        named += study.scores.comparisons[0].better in (("a",) if is_real else ("a", "b"))
    return named / runs


def main(runs=400):
    print("Runs with a winner between equals / that find a real gain")
    for case in CASES:
        false, found = (share_with_winner(case, int(runs), is_real, 3) for is_real in (False, True))
        print(f"{case:24}{false:7.1%}{found:7.1%}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
