"""Groups that share a value stay together, however long the chain."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from foldstudio.table.derive import derive_dataset
from foldstudio.table.ids.links import connected_components
from tests.table.builders import table_of


def test_links_are_transitive_and_blanks_never_link():
    table = table_of(
        policy=["a", "b", "c", "d", "e", "f", "g"],
        home=["H1", "h1", "", "", "", "", None],
        car=["", "7", "007", "", "", "8", "9"],
    )
    groups = derive_dataset(table, group=("policy",), link=("home", "car")).groups
    assert groups.codes.tolist() == [0, 0, 0, 1, 2, 3, 4]
    assert (groups.noun.one, groups.name(0), groups.name(1)) == ("group", "a and 2 linked", "d")
    assert groups.findings[0].severity == "info"


def test_linking_most_of_the_data_is_a_warning():
    table = table_of(policy=list("abcde"), broker=list("xxxxy"))
    finding = derive_dataset(table, group=("policy",), link=("broker",)).findings[0]
    assert finding.severity == "warning"
    assert "4 policies and 80% of the rows" in finding.message


def test_one_long_chain_in_no_order():
    chain = np.random.default_rng(1).permutation(20_000)
    groups, values = np.append(chain[:-1], chain[1:]), np.tile(np.arange(len(chain) - 1), 2)
    assert not connected_components(groups, len(chain), [values]).any()


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(-1, 11), st.integers(-1, 9)), min_size=1, max_size=25))
def test_sets_agree_with_joining_one_pair_at_a_time(rows):
    sets = list(range(12))
    for group, value in rows:
        for other, other_value in rows:
            if min(group, other, value) >= 0 and value == other_value:
                low, high = sorted((sets[group], sets[other]))
                sets = [low if one == high else one for one in sets]
    groups, values = np.array(rows).T
    assert connected_components(groups, 12, [values]).tolist() == np.unique(sets, return_inverse=True)[1].tolist()
