"""A pickled plan is stored data. The files in pickles/ were written by the releases that they are named after."""

import gzip
import io
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import foldstudio
from foldstudio.api.splitter import unpickle
from tests.api.pickles.write import FRAME, KINDS, SINCE_RELEASE_2, listed

RELEASES = {
    path.name.removesuffix(".pickle.gz"): pickle.loads(gzip.decompress(path.read_bytes()))
    for path in sorted(Path(__file__).with_name("pickles").glob("*.gz"))
}
ALL_KINDS = KINDS | SINCE_RELEASE_2
STORED = [(release, kind) for release, records in RELEASES.items() for kind in records if kind in ALL_KINDS]


def saved_again(plan):
    return pickle.loads(pickle.dumps(plan))


@pytest.mark.parametrize(("release", "kind"), STORED)
def test_a_stored_plan_gives_its_splits_and_can_be_saved_again(release, kind):
    record = RELEASES[release][kind]
    loaded = pickle.loads(record["pickle"])
    for plan in (loaded, saved_again(loaded)):
        assert listed(plan.split(FRAME, groups=FRAME["id"])) == record["splits"]
        assert plan.get_n_splits() == len(record["splits"])
        assert plan.labels.tolist() == record["labels"]


def test_a_back_test_of_the_first_release_loads_in_a_fresh_process():
    program = "import pickle, sys; print(pickle.load(sys.stdin.buffer).get_n_splits())"
    stored = RELEASES["1.0.0"]["back-test"]["pickle"]
    assert subprocess.run([sys.executable, "-c", program], input=stored, capture_output=True).stdout.strip() == b"3"


@pytest.mark.parametrize("release", [release for release in RELEASES if release != "1.0.0"])
def test_a_stored_plan_still_knows_its_rows_and_its_inner_folds(release):
    plan, moved = pickle.loads(RELEASES[release]["nested"]["pickle"]), FRAME.sort_values("x")
    assert plan.labels_for(moved).tolist() == plan.labels[moved.index].tolist()
    for name in FRAME:
        with pytest.raises(foldstudio.InputError, match="not in the order"):
            plan.split(moved[[name]].reset_index(drop=True))
    assert [len(inner) for _, _, inner in plan.nested_split(FRAME)] == [2, 2, 2]
    splitter = pickle.loads(RELEASES[release]["splitter"]["pickle"])
    assert (splitter.random_state, len(list(splitter.split(groups=FRAME["id"])))) == (1, 3)


@pytest.mark.parametrize("kind", ALL_KINDS)
def test_a_new_pickle_names_one_function_of_ours(kind):
    named = set()

    class Watching(pickle.Unpickler):
        def find_class(self, module, name):
            named.add(f"{module}.{name}")
            return super().find_class(module, name)

    plan = foldstudio.make_folds(FRAME, group="id", folds=3, **ALL_KINDS[kind])
    loaded = Watching(io.BytesIO(pickle.dumps(plan))).load()
    assert {name for name in named if not name.startswith("numpy.")} == {"foldstudio.api.splitter.unpickle"}
    assert listed(loaded.split(FRAME)) == listed(plan.split())
    assert loaded.labels.tolist() == plan.labels.tolist()
    for name, labels in plan.inner_labels.items():
        assert loaded.inner_labels[name].tolist() == labels.tolist()


def test_a_pickle_of_a_later_format_is_refused():
    with pytest.raises(foldstudio.InputError, match="later release"):
        unpickle({"format": 99})
