"""Made-up searches, for the tests of what surrounds a search."""

import pyarrow as pa

from foldstudio.audit.leaks.search import Search, SearchResult
from foldstudio.base.findings import Finding

HUNCH = "hunch"


def suspecting(*columns):
    findings = tuple(Finding(HUNCH, "warning", f"TWIN-1 is odd in {one}.", "Odd.", columns=(one,)) for one in columns)
    pairs = pa.table({"first": ["TWIN-1"], "second": ["TWIN-2"], "traits": ["name"]})
    return Search(HUNCH, "A hunch", lambda context: SearchResult(findings, pairs=pairs))


def install(monkeypatch, *searches):
    monkeypatch.setattr("foldstudio.audit.leaks.SEARCHES", searches)
