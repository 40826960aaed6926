"""Small studies to export, and the files read back."""

import csv

import openpyxl

from foldstudio.export.export import export_study
from foldstudio.export.request import ExportRequest
from foldstudio.files.read import read_table
from foldstudio.settings.settings import Settings
from foldstudio.study.make import make_study

CLAIMS = "policy,claim\n007,10.5\n007,0\nB2,3\nC3,-4\nC3,8\nD4,1\n"


def study_of(path, content=None, **settings):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    usual = {} if "no_group" in settings else {"group": "policy"}
    chosen = Settings(**{**usual, "folds": 2, **settings})
    return make_study(read_table(path, chosen), chosen)


def export(study, **request):
    return export_study(study, ExportRequest(**request))


def labels_of(study, place=0):
    labelling = study.plan.labellings[place]
    return [(*labelling.labels, "")[code] for code in labelling.codes]


def csv_rows(path, delimiter=","):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.reader(stream, delimiter=delimiter))


def sheet_rows(path):
    return [list(row) for row in openpyxl.load_workbook(path).active.values]
