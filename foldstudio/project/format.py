"""The project file's JSON. Every release reads each format that an earlier release wrote."""

import base64
import hashlib
import hmac
import json
import zlib
from dataclasses import asdict, dataclass, field, fields
from typing import Any, TypeVar, get_args

import numpy as np

from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding, Severity
from foldstudio.base.version import __version__
from foldstudio.base.words import listing, quoted
from foldstudio.engine.places.geometry import SHARES
from foldstudio.engine.plan import Labelling, Plan, Shape
from foldstudio.project.consistency import contradictions
from foldstudio.settings.settings import Settings
from foldstudio.settings.targets import TARGETS
from foldstudio.study.choices import Choices
from foldstudio.table.read_settings import ReadSettings

T = TypeVar("T")
FORMAT = 2
# Choices that can hold what no user could set, such as the number of folds of leave-one-out.
_BEYOND_SETTINGS = {"method", "folds", "repeats", "shares"}
_KIND = "Fold Studio project"
_SEALED = ("version", "settings", "choices", "outcome", "findings", "fingerprint", "plan")
_SEALED_OF_SOURCE = ("layout", "cells", "lookup", "matches", "parts", "distances", "blocks")
_CODE_TYPE = np.dtype("<i4")


@dataclass(frozen=True)
class PartFile:
    """Records the file of one part, as a project otherwise does its only file."""

    part: str
    path: str
    sha256: str
    layout: ReadSettings


@dataclass(frozen=True, eq=False)
class Project:
    # From the project file's folder, with forward slashes.
    data_path: str
    data_sha256: str
    # How the rows were found, spelled out, so that a later release reads the same ones.
    layout: ReadSettings
    settings: Settings
    choices: Choices
    plan: Plan
    column_names: tuple[str, ...]
    planning_findings: tuple[Finding, ...]
    fingerprint: str
    # The hashes that each column in use may have. Format 1 has none.
    cells: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # How the outcome was read, which later defaults must not change: its kind, and its positive class by place.
    outcome_kind: str | None = None
    positive: int | None = None
    lookup_hash: str | None = None
    format: int = FORMAT
    written_by: str = __version__
    # The pairs of rows whose groups were joined as matches, which a later search must not change.
    matched_rows: Ints | None = None
    # For parts in separate files, all of those files. The first is also the one at `data_path`.
    part_files: tuple[PartFile, ...] = ()
    # With places, the distances of prediction and each row's block, so that opening needs no area and draws no blocks.
    prediction_distances: Floats | None = None
    blocks: Ints | None = None

    @property
    def row_count(self) -> int:
        return len(self.plan.labellings[0].codes)


def encode(project: Project) -> bytes:
    plan = project.plan
    inner = list(zip(plan.inner_names, plan.inner, strict=True))
    content = {
        "kind": _KIND,
        "version": project.format,
        "written_by": __version__,
        "source": {
            "path": project.data_path,
            "sha256": project.data_sha256,
            "layout": project.layout.given(),
            "cells": project.cells,
            **(_encode_parts(project.part_files) if project.part_files else {}),
            **({"lookup": project.lookup_hash} if project.lookup_hash else {}),
            **({} if project.matched_rows is None else {"matches": project.matched_rows.T.ravel().tolist()}),
            **_encode_places(project),
        },
        "settings": project.settings.given(),
        "choices": asdict(project.choices) | {"target": project.choices.target.name},
        "outcome": {"kind": project.outcome_kind, "positive": project.positive},
        "findings": [[one.code, one.severity, one.text(show_ids=False)] for one in project.planning_findings],
        "fingerprint": project.fingerprint,
        "plan": {
            "shape": plan.shape,
            "proved_best": plan.proved_best,
            "rows": project.row_count,
            "columns": [_encode_column(*pair) for pair in zip(project.column_names, plan.labellings, strict=True)],
            **({"inner": [_encode_column(*pair) for pair in inner]} if inner else {}),
        },
    }
    content["seal"] = _seal(content)
    return json.dumps(content | {"checksum": _checksum(content)}, indent=1).encode() + b"\n"


def _encode_parts(files: tuple[PartFile, ...]) -> dict[str, Any]:
    """The paths are kept apart from the rest, which is sealed."""
    parts = [{"part": one.part, "sha256": one.sha256, "layout": one.layout.given()} for one in files]
    return {"parts": parts, "paths": [one.path for one in files]}


def _encode_places(project: Project) -> dict[str, Any]:
    distances, blocks = project.prediction_distances, project.blocks
    stored = {} if distances is None else {"distances": distances.tolist()}
    return stored | ({} if blocks is None else {"blocks": _packed(blocks)})


def _packed(codes: Ints) -> str:
    return base64.b64encode(zlib.compress(codes.astype(_CODE_TYPE).tobytes(), 1)).decode()


def _unpacked(stored: str, rows: int, count: int) -> Ints:
    packed = zlib.decompressobj().decompress(base64.b64decode(stored), rows * _CODE_TYPE.itemsize + 1)
    codes = np.frombuffer(packed, _CODE_TYPE)
    if len(codes) != rows or codes.min() < -1 or codes.max() >= count:
        raise ValueError("the codes do not fit the labels")
    return codes


def _part_file(stored: dict[str, Any], path: str) -> PartFile:
    return PartFile(_typed(stored["part"], str), path, _typed(stored["sha256"], str), ReadSettings(**stored["layout"]))


def _encode_column(name: str, labelling: Labelling) -> dict[str, Any]:
    return {
        "name": name,
        "labels": labelling.labels,
        "validated": labelling.validated.tolist(),
        "trains": labelling.trains.tolist(),
        "shares": None if labelling.shares is None else labelling.shares.tolist(),
        "codes": _packed(labelling.codes),
    }


def _checksum(content: dict[str, Any]) -> str:
    """Of the content and not its layout, so that changed line ends do no harm."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _seal(content: dict[str, Any]) -> str:
    """Ties all that a result rests on to the data's hash. Unlike the checksum, it leaves the path and new keys free."""
    source = content["source"]
    sealed = [
        *(content[key] for key in _SEALED),
        *(source[key] for key in _SEALED_OF_SOURCE if key in source),
    ]
    return hmac.new(source["sha256"].encode(), json.dumps(sealed, sort_keys=True).encode(), "sha256").hexdigest()


def edited(name: str, fault: str) -> InputError:
    """The error for a project whose checksum is right and whose content is not."""
    return InputError(f"The project {name} is damaged or was edited: {fault}. Restore it from a copy.")


def decode(stored: bytes, name: str) -> Project:
    """Ignores keys that it does not know, so that later releases can add some. An unknown setting is refused."""
    try:
        content = json.loads(stored)
        if _typed(content["version"], int) > FORMAT:
            raise _too_new(name, f"format {content['version']}; this release reads up to {FORMAT}")
        if content.pop("checksum") != _checksum(content):
            raise InputError(
                f"The project {name} is damaged: it has changed since it was saved. Restore it from a copy."
            )
        settings = _typed(content["settings"], dict)
        if "splitter" in settings:
            raise edited(name, "it names a splitter, and a project never runs code")
        if unknown := sorted({*settings, *content["source"]["layout"]} - Settings.declarations().keys()):
            raise _too_new(name, f"it has the setting {listing([quoted(one) for one in unknown])}")
        try:
            project = _project(content)
        except InputError as error:
            raise edited(name, error.message.rstrip(".")) from error
        if fault := next(contradictions(project.settings, project.choices, project.plan), None):
            raise edited(name, fault)
        if (project.format > 1 or "seal" in content) and content["seal"] != _seal(content):
            raise edited(name, "its settings, findings or folds are not those that were saved with its fingerprint")
        return project
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, RecursionError, OverflowError, zlib.error) as error:
        message = f"The project {name} is damaged, or is not a Fold Studio project. Restore it from a copy."
        raise InputError(message) from error


def _too_new(name: str, sign: str) -> InputError:
    return InputError(f"The project {name} was saved by a newer Fold Studio ({sign}). Update Fold Studio to open it.")


def _typed(value: Any, kind: type[T]) -> T:
    if type(value) is not kind:
        raise TypeError(f"not a {kind.__name__}")
    return value


def _list_of(values: Any, kind: type[T]) -> tuple[T, ...]:
    return tuple(_typed(value, kind) for value in _typed(values, list))


def _among(value: Any, allowed: tuple[T, ...]) -> T:
    return allowed[allowed.index(value)]


def _project(content: dict[str, Any]) -> Project:
    source, plan = content["source"], content["plan"]
    labellings = tuple(_decode_column(column, _typed(plan["rows"], int)) for column in plan["columns"])
    names = tuple(_typed(column["name"], str) for column in plan["columns"])
    inner = tuple(_decode_column(column, plan["rows"]) for column in plan.get("inner", ()))
    inner_names = tuple(_typed(column["name"], str) for column in plan.get("inner", ()))
    if content["kind"] != _KIND or not names or len(set(filter(None, names + inner_names))) != len(names + inner_names):
        raise ValueError("no plan")
    format = _among(content["version"], tuple(range(1, FORMAT + 1)))
    cells, outcome = ({}, {}) if format == 1 else (_typed(source["cells"], dict), _typed(content["outcome"], dict))
    return Project(
        data_path=_typed(source["path"], str),
        data_sha256=_typed(source["sha256"], str),
        layout=ReadSettings(**source["layout"]),
        settings=Settings(**content["settings"]),
        choices=_choices(_typed(content["choices"], dict)),
        plan=Plan(
            _among(plan["shape"], get_args(Shape)),
            labellings,
            _typed(plan["proved_best"], bool),
            inner=inner,
            inner_names=inner_names,
        ),
        column_names=names,
        planning_findings=tuple(_finding(*_list_of(one, str)) for one in _typed(content["findings"], list)),
        fingerprint=_typed(content["fingerprint"], str),
        cells={name: _list_of(hashes, str) for name, hashes in cells.items()},
        outcome_kind=_among(outcome.get("kind"), (None, "number", "class", "survival")),
        positive=_among(outcome.get("positive"), (None, 0, 1)),
        lookup_hash=_typed(source.get("lookup", ""), str) or None,
        format=format,
        written_by=str(content.get("written_by")),
        part_files=tuple(
            _part_file(*one)
            for one in zip(source.get("parts", ()), _list_of(source.get("paths", []), str), strict=True)
        ),
        matched_rows=_matched_rows(source["matches"], plan["rows"]) if "matches" in source else None,
        prediction_distances=_distances(source["distances"]) if "distances" in source else None,
        blocks=_unpacked(source["blocks"], plan["rows"], plan["rows"]) if "blocks" in source else None,
    )


def _distances(stored: Any) -> Floats:
    return np.array(_list_of(stored, float)).reshape(SHARES.shape)


def _matched_rows(stored: Any, row_count: int) -> Ints:
    rows = np.array(_list_of(stored, int), np.int64)
    if ((rows < 0) | (rows >= row_count)).any():
        raise ValueError("a match is not among the rows")
    return rows.reshape(-1, 2).T


def _finding(code: str, severity: str, message: str) -> Finding:
    return Finding(code, _among(severity, get_args(Severity)), message)


def _choices(stored: dict[str, Any]) -> Choices:
    """A choice that is added later needs a default in `Choices`, which then stands for what earlier releases did."""
    values = {one.name: stored[one.name] for one in fields(Choices) if one.name in stored}
    for one in fields(Choices):
        if one.name in values and isinstance(one.type, type) and one.type in (str, int, bool):
            _typed(values[one.name], one.type)
    values["shares"] = _list_of(values["shares"], float)
    # The settings' own parsers say which values are possible.
    possible = Settings(
        **{name: values[name] for name in values if name in Settings.declarations().keys() - _BEYOND_SETTINGS},
        shares=values["shares"] or None,
    )
    _typed(possible.size_by, str)
    values.update(target=TARGETS[values["target"]], test_share=possible.test_share, gap=possible.in_force("gap"))
    return Choices(**values)


def _decode_column(column: dict[str, Any], rows: int) -> Labelling:
    labels = _list_of(column["labels"], str)
    codes = _unpacked(column["codes"], rows, len(labels))
    validated, trains = np.array(_list_of(column["validated"], int)), np.array(_list_of(column["trains"], bool))
    shares = None if column["shares"] is None else np.array(_list_of(column["shares"], float))
    if shares is not None and not (len(shares) == len(labels) and shares.min() >= 0 and np.isclose(shares.sum(), 1)):
        raise ValueError("the shares do not fit the labels")
    return Labelling(codes, labels, validated, trains, shares)
