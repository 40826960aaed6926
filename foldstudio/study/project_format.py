"""The project file's JSON. Every release reads each format that an earlier release wrote."""

import base64
import hashlib
import json
import zlib
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.version import __version__
from foldstudio.engine.plan import Labelling, Plan
from foldstudio.study.choices import Choices
from foldstudio.study.settings import Settings
from foldstudio.study.targets import TARGETS
from foldstudio.table.read_settings import ReadSettings

FORMAT = 1
_KIND = "Fold Studio project"
_CODE_TYPE = np.dtype("<i4")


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


def encode(project: Project) -> bytes:
    plan = project.plan
    content = {
        "kind": _KIND,
        "version": FORMAT,
        "written_by": __version__,
        "source": {
            "path": project.data_path,
            "sha256": project.data_sha256,
            "layout": project.layout.given(),
        },
        "settings": project.settings.given(),
        "choices": asdict(project.choices) | {"target": project.choices.target.name},
        "findings": [[one.code, one.severity, one.text(show_ids=False)] for one in project.planning_findings],
        "fingerprint": project.fingerprint,
        "plan": {
            "shape": plan.shape,
            "proved_best": plan.proved_best,
            "rows": len(plan.labellings[0].codes),
            "columns": [_encode_column(*pair) for pair in zip(project.column_names, plan.labellings, strict=True)],
        },
    }
    return json.dumps(content | {"checksum": _checksum(content)}, indent=1).encode() + b"\n"


def _encode_column(name: str, labelling: Labelling) -> dict[str, Any]:
    return {
        "name": name,
        "labels": labelling.labels,
        "validated": labelling.validated.tolist(),
        "trains": labelling.trains.tolist(),
        "shares": None if labelling.shares is None else labelling.shares.tolist(),
        "codes": base64.b64encode(zlib.compress(labelling.codes.astype(_CODE_TYPE).tobytes(), 1)).decode(),
    }


def _checksum(content: dict[str, Any]) -> str:
    """Of the content and not its layout, so that changed line ends do no harm."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def decode(stored: bytes, name: str) -> Project:
    damaged = f"The project {name} is damaged, or is not a Fold Studio project. Restore it from a copy."
    try:
        content = json.loads(stored)
        if content["version"] > FORMAT:
            raise InputError(
                f"The project {name} was saved by a newer Fold Studio (format {content['version']}; this release "
                f"reads up to {FORMAT}). Update Fold Studio to open it."
            )
        if content.pop("checksum") != _checksum(content):
            raise InputError(
                f"The project {name} is damaged: it has changed since it was saved. Restore it from a copy."
            )
        return _project(content)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, RecursionError, OverflowError, zlib.error) as error:
        raise InputError(damaged) from error


def _project(content: dict[str, Any]) -> Project:
    source, choices, plan = content["source"], content["choices"], content["plan"]
    labellings = tuple(_decode_column(column, plan["rows"]) for column in plan["columns"])
    if not labellings or plan["shape"] not in ("folds", "holdout", "splits"):
        raise ValueError("no plan")
    return Project(
        data_path=str(source["path"]),
        data_sha256=source["sha256"],
        layout=ReadSettings(**source["layout"]),
        # A splitter is code, and a project must never be able to name any.
        settings=Settings(**content["settings"] | {"splitter": None}),
        choices=Choices(**choices | {"target": TARGETS[choices["target"]], "shares": tuple(choices["shares"])}),
        plan=Plan(plan["shape"], labellings, plan["proved_best"]),
        column_names=tuple(column["name"] for column in plan["columns"]),
        planning_findings=tuple(Finding(*finding) for finding in content["findings"]),
        fingerprint=content["fingerprint"],
    )


def _decode_column(column: dict[str, Any], rows: int) -> Labelling:
    packed = zlib.decompressobj().decompress(base64.b64decode(column["codes"]), rows * _CODE_TYPE.itemsize + 1)
    codes, labels = np.frombuffer(packed, _CODE_TYPE), tuple(column["labels"])
    if len(codes) != rows or codes.min() < -1 or codes.max() >= len(labels):
        raise ValueError("the codes do not fit the labels")
    shares = None if column["shares"] is None else np.array(column["shares"], dtype=np.float64)
    return Labelling(codes, labels, np.array(column["validated"]), np.array(column["trains"], dtype=bool), shares)
