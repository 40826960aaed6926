"""Builds a panel of made-up patients whose traits can identify them."""

import numpy as np
import pandas as pd

SYLLABLES = [one + other for one in "bdfgklmnprstvz" for other in "aeiou"]


def words(random, count, vocabulary, syllables):
    """Draw from made-up words, of which the first are the commonest."""
    made = np.array(["".join(parts) for parts in random.choice(SYLLABLES, (vocabulary, syllables))], object)
    weights = 1 / (np.arange(vocabulary) + 10)
    return random.choice(made, count, p=weights / weights.sum())


def people(count=400, seed=0):
    random = np.random.default_rng(seed)
    born = pd.Timestamp("1940-01-01") + pd.to_timedelta(random.integers(0, 18_000, count), "D")
    return pd.DataFrame(
        {
            "patient": [f"P{number:07}" for number in range(count)],
            "given_name": words(random, count, 300, 3),
            "surname": words(random, count, 3000, 4),
            "sex": random.choice(["F", "M"], count),
            "dob": born.strftime("%Y-%m-%d"),
            "age": 2020 - born.year,
            "street": words(random, count, 5000, 4) + " road",
            "postcode": random.integers(10_000, 14_000, count).astype(str),
        }
    )


def again(frame, count, **changes):
    """Add the first rows once more under new IDs, with each changed column given as a value or a function."""
    copies = frame.head(count).assign(patient=lambda rows: "Q" + rows["patient"].str[1:], **changes)
    return pd.concat([frame, copies], ignore_index=True)


def visits(frame, each=2):
    rows = frame.loc[frame.index.repeat(each)].reset_index(drop=True)
    return rows.assign(pressure=np.random.default_rng(0).integers(100, 160, len(rows)))


def planted(count):
    """The pairs that `again` makes."""
    return {(f"P{number:07}", f"Q{number:07}") for number in range(count)}
