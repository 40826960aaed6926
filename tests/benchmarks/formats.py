"""Times reading and writing each format beside pandas, in CPU seconds: python -m tests.benchmarks.formats [ROWS...]"""

import argparse
import io
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path

import pandas as pd
import pyreadstat

import foldstudio
from foldstudio.files.read import read_table
from tests.benchmarks.printing import heading, line
from tests.benchmarks.tables import Tables, to_csv, to_sav, to_stata, to_transport
from tests.files.statistical.sas_files import write_sas7bdat

# pandas needs several gigabytes for a larger page.
MOST_MARKUP_ROWS = 100_000


def write_sas(frame, path):
    write_sas7bdat(path, frame.assign(policy=frame["policy"].str[-8:], start=frame["start"].str[2:]).to_dict("list"))


def write_spreadsheet_ml(frame, path):
    kinds = ["Number" if frame[name].dtype.kind in "if" else "String" for name in frame]
    rows = [(["String"] * len(kinds), frame.columns), *((kinds, row) for row in frame.itertuples(index=False))]
    cell = '<Cell><Data ss:Type="{}">{}</Data></Cell>'.format
    body = "".join(f"<Row>{''.join(map(cell, *row))}</Row>" for row in rows)
    start = '<Workbook xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet ss:Name="Data"><Table>'
    path.write_text(f"{start}{body}</Table></Worksheet></Workbook>")


# By suffix: how the file is made, and how pandas reads it, if it can.
READ = {
    ".csv.gz": (to_csv, pd.read_csv),
    ".csv.zip": (to_csv, pd.read_csv),
    ".sav": (to_sav, pd.read_spss),
    ".zsav": (partial(pyreadstat.write_sav, compress=True), pd.read_spss),
    ".dta": (to_stata, pd.read_stata),
    ".xpt": (to_transport, partial(pd.read_sas, encoding="utf-8")),
    ".sas7bdat": (write_sas, partial(pd.read_sas, encoding="utf-8")),
    ".html": (partial(pd.DataFrame.to_html, index=False), lambda path: pd.read_html(io.StringIO(path.read_text()))),
    ".xml": (write_spreadsheet_ml, None),
}
# pandas cannot write SPSS or SAS files, so pyreadstat stands in for it.
WRITTEN = (".csv.gz", ".sav", ".dta", ".xpt")


def cpu_seconds(call, runs):
    def once():
        start = time.process_time()
        call()
        return time.process_time() - start

    return min(once() for _ in range(runs))


def compare(data, rows):
    frame, runs = data.frame(rows).rename(columns={"predicted": "fitted"}), 3 if rows < 50_000 else 1

    def show(job, theirs, ours):
        theirs, ours = theirs and cpu_seconds(theirs, runs), cpu_seconds(ours, runs)
        line(
            job,
            f"{rows:,}",
            f"{theirs:.3f}" if theirs else "",
            f"{ours:.3f}",
            f"{theirs / ours:.1f}x" if theirs else "",
        )

    for suffix, (write, read) in READ.items():
        if rows > MOST_MARKUP_ROWS and suffix in (".html", ".xml"):
            continue
        write(frame, path := data.folder / f"table{suffix}")
        show(f"read {suffix}", read and partial(read, path), lambda path=path: list(read_table(path).columns))
        if suffix in WRITTEN:
            out = data.folder / f"out{suffix}"
            for job, source in (("copy", path), ("write new", frame)):
                folds = foldstudio.make_folds(source, group="policy", method="random")
                theirs = partial(write, frame.assign(fold=1), out)
                show(f"{job} {suffix}", theirs, partial(folds.export, out=out, force=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="*", default=[2000, 100_000, 1_000_000])
    heading("job", "rows", "pandas, s", "ours, s", "ratio")
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        for rows in parser.parse_args().rows:
            compare(Tables(Path(folder), seed=11), rows)


if __name__ == "__main__":
    main()
