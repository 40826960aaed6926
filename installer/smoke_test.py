"""Shows that a frozen build does the main job with no Python on the PATH. Standard library only.

python installer/smoke_test.py FOLDER        FOLDER holds foldstudio and foldstudio-window
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

_SETTINGS = ("--group", "policy", "--outcome", "claim", "--folds", "4")
_ROWS, _POLICIES = 600, 120
_WINDOW_SECONDS = 12
_PATIENCE_SECONDS = 300
_SPLITTER = Path(__file__).resolve().with_name("smoke_splitter.py")
_MAGIC = {
    "out.xlsx": b"PK",
    "report.docx": b"PK",
    "lookup.parquet": b"PAR1",
    "report.pdf": b"%PDF",
    "report.html": b"<!",
}


def smoke_test(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        trial = _Trial(folder.resolve(), Path(scratch))
        trial.command_line()
        print("The command line made folds and fitted models, and read and wrote each kind of file.", flush=True)
        trial.window()
        print("The window opened a workbook and fitted trees in a child process, without an error.", flush=True)


class _Trial:
    def __init__(self, folder: Path, scratch: Path) -> None:
        self._folder, self._scratch = folder, scratch
        own = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "QT_", "LD_"))}
        self._environment = own | dict.fromkeys(("PATH", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(scratch))
        # RapidFuzz would otherwise fall back on slow Python if its compiled modules were left out.
        self._environment["RAPIDFUZZ_IMPLEMENTATION"] = "cpp"

    def command_line(self) -> None:
        # The quotation marks bring CleverCSV in.
        rows = (f'"Zoë {row % _POLICIES}";{row * 37 % 101},5\n' for row in range(_ROWS))
        (self._scratch / "claims.csv").write_text("policy;claim\n" + "".join(rows), encoding="cp1252")
        outputs = (
            "--out=out.xlsx",
            "--lookup=lookup.parquet",
            *(f"--report=report.{kind}" for kind in ("pdf", "html", "docx")),
        )
        made = self._run("make", "claims.csv", *_SETTINGS, *outputs, "--project=claims.foldstudio")
        _expect((made["rows"], made["groups"], made["passed"]) == (_ROWS, _POLICIES, True), f"make gave {made}")
        for name, magic in _MAGIC.items():
            _expect((self._scratch / name).read_bytes().startswith(magic), f"{name} is not what its name says")
        self._run("verify", "claims.foldstudio")
        self._run("make", "claims.csv", *_SETTINGS, "--out=out.sav")
        (self._scratch / "page.xls").write_text("<table><tr><td>policy<td>claim<tr><td>P1<td>5</table>")
        _expect([self._run("inspect", name)["rows"] for name in ("out.sav", "page.xls")] == [_ROWS, 1], "rows are lost")
        # The start of an XLS file is enough to load olefile, which has to refuse it.
        (self._scratch / "cut.xls").write_bytes(bytes.fromhex("d0cf11e0a1b11ae1") + bytes(2000))
        self._start("inspect", "cut.xls", status=2)
        fitted = self._run("make", "claims.csv", *_SETTINGS, "--fit=linear", "--fit=trees", "--predictor=policy")
        _expect(list(fitted["predictions"]) == ["linear", "trees"], f"fitting gave {fitted}")
        self._run("make", "out.xlsx", *_SETTINGS, "--out=wider.xlsx")
        for workbook, column in (("out.xlsx", "fold"), ("wider.xlsx", "fold_new")):
            audited = self._run("audit", workbook, *_SETTINGS, "--fold-column", column)
            _expect(audited["fingerprint"] == made["fingerprint"], f"{workbook} holds other folds than were made")

    def window(self) -> None:
        """The window outlives an error, so its log has to be looked at too."""
        log = self._data_folder() / "Fold Studio" / "errors.log"
        logged = _text_of(log)
        probe = self._scratch / "probe.txt"
        with _screen() as screen:
            command = [str(self._folder / "foldstudio-window"), "out.xlsx", *_SETTINGS]
            command += ["--method=custom", f"--splitter={_SPLITTER}:probe"]
            with subprocess.Popen(command, cwd=self._scratch, env=self._environment | screen) as process:
                deadline = time.monotonic() + _PATIENCE_SECONDS
                while process.poll() is None and not probe.exists() and time.monotonic() < deadline:
                    time.sleep(0.5)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_WINDOW_SECONDS)
                status = process.poll()
                process.kill()
        _expect(status is None, f"the window closed by itself with status {status}")
        _expect(_text_of(log) == logged, f"the window met an error:\n{_text_of(log).removeprefix(logged)}")
        _expect(_text_of(probe) == "100 trees, 75% alike", f"the probe gave {_text_of(probe)!r}")

    def _run(self, *arguments: str) -> Any:
        return json.loads(self._start(*arguments, "--json"))

    def _start(self, *arguments: str, status: int = 0) -> bytes:
        command = [str(self._folder / "foldstudio"), *arguments]
        done = subprocess.run(
            command, cwd=self._scratch, env=self._environment, capture_output=True, timeout=_PATIENCE_SECONDS
        )
        problem = f"foldstudio {' '.join(arguments)} ended with status {done.returncode}"
        _expect(done.returncode == status, f"{problem}\n{done.stderr.decode(errors='replace')}")
        return done.stdout

    def _data_folder(self) -> Path:
        folders = {"win32": "~/AppData/Local", "darwin": "~/Library/Application Support"}
        return Path(folders.get(sys.platform, self._scratch)).expanduser()


@contextmanager
def _screen() -> Iterator[dict[str, str]]:
    """The variables that name a screen. On Linux it is a virtual one, which loads the same libraries."""
    if sys.platform != "linux":
        yield {}
        return
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            yield {"DISPLAY": f":{server.stdout.readline().strip()}", "QT_QPA_PLATFORM": "xcb"}
        finally:
            server.terminate()


def _text_of(log: Path) -> str:
    return log.read_text(encoding="utf-8") if log.exists() else ""


def _expect(holds: bool, problem: str) -> None:
    if not holds:
        sys.exit(f"The smoke test failed: {problem}.")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    smoke_test(Path(sys.argv[1]))
