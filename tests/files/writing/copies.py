"""Adds labels to a file on disk, as an export would."""

import io

import numpy as np

from foldstudio.files.read import read_table
from foldstudio.files.writing.add_columns import write_labelled_copy
from foldstudio.files.writing.new_table import LabelColumn
from foldstudio.table.read_settings import ReadSettings


def labelled_copy(path, names=("fold",), codes=None, exact=False, **settings):
    """The copy's bytes. Rows get the labels 1, 2 and test in turn, unless `codes` says otherwise."""
    table = read_table(path, ReadSettings(**settings))
    codes = np.arange(len(table)) % 3 if codes is None else np.array(codes)
    labels = [LabelColumn(name, codes, ("1", "2", "test"), table.find(name)) for name in names]
    stream = io.BytesIO()
    write_labelled_copy(stream, table, table.source, labels, exact)
    return stream.getvalue()
