"""Files saved by released versions. They stay as they are for good: a change of format adds a folder."""

from pathlib import Path

from foldstudio import open_project

FORMAT_1 = Path(__file__).parent / "format_1" / "clinics.foldstudio"


def test_format_1_opens_whole():
    plan = open_project(FORMAT_1)
    summary = plan.summary()
    assert ["".join(str(label or "-")[0] for label in column) for column in plan.labels.T] == [
        "ttttt2222t33111333323322211111-",
        "ttttt1111t22333333312211122223-",
    ]
    assert (plan.passed, plan.columns, plan.get_n_splits()) == (True, ("fold_r1", "fold_r2"), 6)
    stored = {"fingerprint": "391c342e1a826d54", "method": "greedy", "seed": 7, "metric": "mae", "unit": "group"}
    assert stored.items() <= summary.items()
