"""Seeded tables to time: 10 columns, text IDs and five rows to a group on average, unless a shape says otherwise."""

import shutil
import subprocess
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyreadstat

from tests.people import again, people

BY_LIBREOFFICE = (".xls", ".ods")
to_csv = partial(pd.DataFrame.to_csv, index=False)
to_sav = partial(pyreadstat.write_sav, row_compress=True)
to_stata = partial(pd.DataFrame.to_stata, write_index=False, version=118)
to_transport = partial(pyreadstat.write_xport, file_format_version=5)
_WRITERS = {
    ".xlsx": partial(pd.DataFrame.to_excel, index=False, engine="xlsxwriter"),
    ".parquet": pd.DataFrame.to_parquet,
    ".csv.gz": to_csv,
    ".csv.zip": to_csv,
    ".sav": to_sav,
    ".dta": to_stata,
    # Its names have eight letters at most.
    ".xpt": lambda frame, path: to_transport(frame.rename(columns={"predicted": "fitted"}), path),
    ".html": partial(pd.DataFrame.to_html, index=False),
}


def ordinary(rows, random):
    policy = random.integers(0, rows // 5, rows)
    risk = random.normal(0, 0.5, rows // 5)[policy]
    loss = np.exp(6 + risk + random.normal(0, 1, rows)).round(2)
    return pd.DataFrame(
        {
            "policy": "POL-" + pd.Series(policy + 10_000_000).astype(str),
            "start": (np.datetime64("2015-01-01") + np.arange(3650)).astype(str)[random.integers(0, 3650, rows)],
            "region": np.array(["North", "East", "South", "West", "Central"])[policy % 5],
            "age": 18 + policy * 7919 % 61,
            "exposure": random.uniform(0.05, 1, rows).round(3),
            "premium": np.exp(6 + risk + random.normal(0, 0.2, rows)).round(2),
            "claim": (random.random(rows) < 0.1 * np.exp(risk)).astype(int),
            "loss": loss,
            "predicted": np.exp(6.5 + risk + random.normal(0, 0.3, rows)).round(2),
            "given": 1 + policy * 104_729 % 7 % 5,
        }
    )


def wide(rows, random):
    further = pd.DataFrame(random.integers(0, 1000, (rows, 1990))).add_prefix("x")
    return pd.concat([ordinary(rows, random), further], axis=1)


def one_row_groups(rows, random):
    return ordinary(rows, random).assign(policy="POL-" + pd.Series(random.permutation(rows)).astype(str))


def named_people(rows, random):
    """One row for each person, of whom one in a hundred is there twice."""
    traits = again(people(rows - rows // 100), rows // 100).drop(columns=["patient", "age"])
    return one_row_groups(rows, random).assign(**traits)


def named_holders(rows, random):
    """Give each policy its holder's name, birth date and address. One holder in a hundred has two policies."""
    frame = ordinary(rows, random)
    holder, policies = frame["policy"].factorize()
    twice = len(policies) // 100
    traits = again(people(len(policies) - twice), twice).drop(columns=["patient", "age"])
    return frame.assign(**traits.iloc[holder].reset_index(drop=True))


def ids_within_names(rows, random):
    frame = ordinary(rows, random)
    return frame.assign(policy=frame["policy"] + "_" + frame["start"] + ".pdf")


def followed_at_places(rows, random):
    """Give each row its days of follow-up and two chances of a claim, and each policy a place."""
    frame = ordinary(rows, random)
    place, policies = frame["policy"].factorize()
    latitude, longitude = (random.uniform(low, low + 5, len(policies)).round(5)[place] for low in (47, 6))
    frame = frame.assign(
        chance=(frame["predicted"] / 7000).clip(upper=0.9), tariff=(frame["premium"] / 4000).clip(upper=0.9)
    )
    return frame.assign(days=random.integers(1, 3650, rows), latitude=latitude, longitude=longitude)


def one_huge_group(rows, random):
    frame = ordinary(rows, random)
    return frame.assign(policy=frame["policy"].where(random.random(rows) < 0.1, "FLEET"))


def long_unicode_ids(rows, random):
    frame = ordinary(rows, random)
    return frame.assign(policy="Страховой полис 保険契約 Ünïcödé № " + frame["policy"])


def many_classes(rows, random):
    return ordinary(rows, random).assign(region="R" + pd.Series(random.integers(0, 100, rows)).astype(str))


@dataclass
class Tables:
    folder: Path
    seed: int

    def frame(self, rows, shape=ordinary):
        return shape(rows, np.random.default_rng(self.seed))

    def file(self, rows, suffix=".csv", shape=ordinary):
        """Made once. None for a format that needs LibreOffice, where that is not installed."""
        path = self.folder / f"{shape.__name__}_{rows}_{self.seed}{suffix}"
        if path.exists():
            return path
        if suffix in BY_LIBREOFFICE:
            return _converted(self.file(rows, ".xlsx", shape), path)
        _WRITERS.get(suffix, _write_text)(self.frame(rows, shape), path)
        return path

    def parts(self, rows):
        """Return a train.csv and a test.csv that share no policy, which are made once."""
        folder = self.folder / f"parts_{rows}_{self.seed}"
        train, test = folder / "train.csv", folder / "test.csv"
        if not test.exists():
            folder.mkdir(exist_ok=True)
            frame = self.frame(rows).drop(columns="given")
            is_test = frame["policy"].factorize()[0] % 5 == 0
            _write_text(frame[~is_test], train)
            _write_text(frame[is_test], test)
        return train, test


def _write_text(frame, path):
    options = pyarrow.csv.WriteOptions(delimiter="\t" if path.suffix == ".tsv" else ",", quoting_style="none")
    pyarrow.csv.write_csv(pa.Table.from_pandas(frame, preserve_index=False), path, options)


def _converted(workbook, path):
    if not shutil.which("soffice"):
        return None
    command = ["soffice", "--headless", "--convert-to", path.suffix[1:], "--outdir", path.parent, workbook]
    subprocess.run(command, check=True, capture_output=True)
    return path
