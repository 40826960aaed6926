"""Times Fold Studio, and prints Markdown tables: python -m tests.benchmarks.speed [SECTION...]"""

import argparse
import compileall
import tempfile
import time
import warnings
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

import foldstudio
from tests.benchmarks import jobs, peer, tables
from tests.benchmarks.fronts import USUAL, Job, in_window, through_api, through_command_line, through_window
from tests.benchmarks.printing import heading, line
from tests.benchmarks.timing import time_call, time_module

OUR_RUNS = 3
SMALL = 2000
PEER_HEADING = ("job", "peer, s", "ours, s", "ratio")


@contextmanager
def going_on_after_failure(name):
    try:
        yield
    except Exception as error:
        line(name, f"FAILED: {type(error).__name__}: {str(error)[-120:]!r}")


def compare(name, theirs, ours):
    with going_on_after_failure(name):
        seconds = median(ours() for _ in range(OUR_RUNS))
        line(name, f"{theirs:.3f}", f"{seconds:.3f}", f"{theirs / seconds:.1f}x")


def compare_processes(name, job):
    """Compare whole processes, and return the seconds that the peer's folds alone took."""
    theirs = time_module("tests.benchmarks.peer", job.source, job.request["out"])
    compare(f"{name}, whole process", theirs.seconds, lambda: through_command_line(job).seconds)
    return float(theirs.output)


def beside_peer(data, large):
    heading(*PEER_HEADING)
    for name, shape in ((" with names and addresses", tables.named_holders), ("", tables.ordinary)):
        job = Job(data.file(large, shape=shape), writes={"out": ".csv"})
        peer_at_large = compare_processes(f".csv to .csv{name}, {large:,} rows", job)
    for rows in (*[one for one in (1000, 10_000, 100_000) if one < large], large):
        frame = data.frame(rows)
        for method, settings in (("stratified", USUAL), ("greedy", {"group": "policy"})):
            if (method, rows) == ("stratified", large):
                theirs = peer_at_large
            else:
                runs = OUR_RUNS if rows < 100_000 else 1
                theirs = median(time_call(partial(getattr(peer, method), frame)) for _ in range(runs))
            ours = partial(time_call, lambda f=frame, s=settings: foldstudio.make_folds(f, **s).labels)
            compare(f"`make_folds`, {method}, {rows:,} rows", theirs, ours)


def workbooks(data, large):
    heading(*PEER_HEADING)
    rows = min(large, jobs.MOST_ROWS[".xlsx"])
    for read in (".xlsx", ".csv"):
        compare_processes(f"{read} to .xlsx, {rows:,} rows", Job(data.file(rows, read), writes={"out": ".xlsx"}))


def response(data, large):
    steps = ("shown", "first preview", "settled", "change", "stall at launch", "stall until settled", "stall")
    runs = {"the sample, fitted": partial(in_window, {"sample": True})}
    for rows in (*[one for one in (1000, 10_000, 100_000) if one < large], large):
        runs[f"{rows:,} rows"] = partial(through_window, Job(data.file(rows)), changes=5)
    named = Job(data.file(large, shape=tables.named_holders))
    runs[f"{large:,} rows with names and addresses"] = partial(through_window, named, changes=3)
    heading("window", *steps)
    for name, run in runs.items():
        with going_on_after_failure(name):
            line(name, *map(run().get, steps))


def through_every_front(listed, data, large, sizes=(SMALL,)):
    steps = ("first preview", "settled", "change", "slowest tab", "export", "stall")
    heading("job", "API", "command", "peak MB", *steps)
    for rows in dict.fromkeys((*sizes, large)):
        for name, job in listed(data, rows):
            with going_on_after_failure(name):
                api, command, window = through_api(job), through_command_line(job), through_window(job)
                window["slowest tab"] = max(seconds for step, seconds in window.items() if step.endswith(" tab"))
                line(name, api, command.seconds, command.peak_bytes >> 20, *(window.get(step, "") for step in steps))


def scale(data, large):
    heading("rows, .csv to .csv", "file MB", "seconds", "peak MB", "peak / file")
    for rows in (large, 10 * large):
        job = Job(data.file(rows), writes={"out": ".csv"})
        run = sorted((through_command_line(job) for _ in range(OUR_RUNS)), key=lambda run: run.seconds)[OUR_RUNS // 2]
        size = job.source.stat().st_size
        line(f"{rows:,}", size >> 20, run.seconds, run.peak_bytes >> 20, run.peak_bytes / size)


USUAL_SECTIONS = {
    "peer": beside_peer,
    "response": response,
    "formats": partial(through_every_front, jobs.formats),
    "plans": partial(through_every_front, jobs.plans),
    "features": partial(through_every_front, jobs.features),
}
SECTIONS = USUAL_SECTIONS | {
    "workbooks": workbooks,
    "files": partial(through_every_front, jobs.files),
    "methods": partial(through_every_front, jobs.methods),
    "shapes": partial(through_every_front, jobs.shapes, sizes=()),
    "scale": scale,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    listed = f"any of {', '.join(SECTIONS)} (default the first {len(USUAL_SECTIONS)})"
    parser.add_argument("sections", nargs="*", default=list(USUAL_SECTIONS), help=listed)
    parser.add_argument("--seed", type=int, default=1, help="of the generated tables")
    parser.add_argument("--rows", type=int, default=1_000_000, help="of the large tables")
    parser.add_argument("--keep", type=Path, help="a folder to keep the generated tables in, for the next run")
    arguments = parser.parse_args()
    # An installed copy has its bytecode, which a checkout may lack.
    compileall.compile_dir(Path(foldstudio.__file__).parent, quiet=1)
    warnings.simplefilter("ignore", UserWarning)
    with tempfile.TemporaryDirectory() as scratch:
        data = tables.Tables(arguments.keep or Path(scratch), arguments.seed)
        data.folder.mkdir(parents=True, exist_ok=True)
        for section in arguments.sections:
            start = time.perf_counter()
            with going_on_after_failure(section):
                SECTIONS[section](data, arguments.rows)
            print(f"\nThe section {section} took {time.perf_counter() - start:.0f} s.", flush=True)


if __name__ == "__main__":
    main()
