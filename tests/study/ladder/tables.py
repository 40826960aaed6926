"""Simulated tables in which it is known what a model can learn, and of whom."""

import numpy as np
import pandas as pd


def voices(speakers=40, recordings=25, seed=0):
    """Each speaker has a voice and a score of their own, and only the jitter says anything of a new speaker."""
    random = np.random.default_rng(seed)
    speaker = random.permutation(np.repeat(np.arange(speakers), recordings))
    noise = random.normal(size=(len(speaker), 5))
    voice = random.normal(size=(speakers, 3))[speaker] + 0.1 * noise[:, :3]
    score = random.normal(size=speakers)[speaker] + 0.4 * noise[:, 3] + 0.3 * noise[:, 4]
    frame = pd.DataFrame(voice, columns=["pitch", "shimmer", "breath"])
    return frame.assign(jitter=noise[:, 3], score=score, speaker=[f"S{one:03}" for one in speaker])


def signal(rows=2000, seed=0):
    """The channels and the outcome all drift, and have nothing to do with each other."""
    noise = pd.DataFrame(np.random.default_rng(seed).normal(size=(rows + 80, 5)), columns=[*"abcd", "score"])
    return noise.rolling(40).mean().rolling(40).mean()[80:].reset_index(drop=True)


def houses(rows=1500, postcodes=40, seed=0):
    """The size sets the price, and the postcode adds a little."""
    random = np.random.default_rng(seed)
    postcode, size = random.integers(postcodes, size=rows), random.normal(size=rows)
    price = size + 0.3 * random.normal(size=postcodes)[postcode] + 0.5 * random.normal(size=rows)
    sold = pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(1000, size=rows), "D")
    return pd.DataFrame({"postcode": [f"AB{one} 1CD" for one in postcode], "size": size, "sold": sold, "score": price})
