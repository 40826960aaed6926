import pandas as pd
import pytest

from foldstudio.existing_folds.detection import find_fold_sets
from foldstudio.table.frames import table_from_frame


@pytest.mark.parametrize(
    ("name", "labels", "are_folds"),
    [
        ("k", "abc", False),
        ("Group", "ABC", False),
        ("sample_id", "123", False),
        ("k", "01234", True),
        ("CV Gruppe", "123", True),
        ("Stichprobe", ["Entwicklung", "Validierung"], True),
        ("muestra", ["entrenamiento", "prueba"], True),
    ],
)
def test_a_vague_name_needs_a_usual_number_of_folds_or_the_names_of_parts(name, labels, are_folds):
    assert bool(find_fold_sets(table_from_frame(pd.DataFrame({name: list(labels) * 20})))) == are_folds
