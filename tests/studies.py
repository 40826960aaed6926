"""Small frames and studies for tests."""

import numpy as np
import pandas as pd

from foldstudio.settings.settings import Settings
from foldstudio.study.make import make_study
from foldstudio.table.frames import table_from_frame


def study_of(frame, **settings):
    return make_study(table_from_frame(pd.DataFrame(frame)), Settings(**settings))


def ids_of_sizes(sizes):
    return [f"P{group:03d}" for group, size in enumerate(sizes) for _ in range(size)]


def portfolio(policies=120, seed=0):
    random = np.random.default_rng(seed)
    sizes = random.integers(1, 8, policies)
    rows = int(sizes.sum())
    return pd.DataFrame(
        {
            "policy": ids_of_sizes(sizes),
            "year": random.integers(2010, 2022, rows),
            "region": random.choice(["north", "south", "west"], rows),
            "exposure": random.uniform(0.1, 1, rows).round(3),
            "claim": (random.random(rows) < 0.3).astype(int),
            "loss": (np.repeat(random.normal(20, 3, policies), sizes) + random.normal(0, 1, rows)).round(4),
        }
    )


def finding_of(study, code):
    found = [finding for finding in study.findings if finding.code == code]
    assert len(found) <= 1, "many cases of one kind make one finding"
    return found[0] if found else None
