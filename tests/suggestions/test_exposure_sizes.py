import numpy as np

from foldstudio.suggestions.columns import suggest_columns
from foldstudio.suggestions.roles import suggest_sizes
from tests.studies import study_of


def test_a_size_is_known_by_dwarfing_the_outcome_and_rising_with_it():
    random = np.random.default_rng(1)
    size = random.lognormal(13, 1.6, 3000).round()
    loss = (size * 0.01 * random.gamma(1, 1, 3000)).round()
    frame = {
        "a": size,
        "unrelated": random.permutation(size),
        "price": (size * 0.012).round(),
        "narrow": np.log(size) * 1e6,
        "b": loss,
        "any": np.where(loss > 3000, "yes", "no"),
    }
    for outcome, sizes in (("b", ("a",)), ("any", ())):
        data = study_of(frame, no_group=True, outcome=outcome).data
        assert suggest_sizes(data, suggest_columns(data.table).amounts) == sizes
