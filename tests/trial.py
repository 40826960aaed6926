"""A simulated trial with centres, staggered entry and follow-up. Run this file to write the clinical sample."""

import numpy as np
import pandas as pd


def trial(patients=900, seed=0, competing=False):
    random = np.random.default_rng(seed)
    centre = random.choice(30, patients, p=random.dirichlet(np.full(30, 4)))
    age, stage = random.normal(63, 10, patients).round(), random.choice([1, 2, 3], patients, p=[0.35, 0.4, 0.25])
    treated, marker = random.random(patients) < 0.5, random.lognormal(1.5, 0.7, patients).round(1)
    level = 0.035 * (age - 63) + 0.55 * (stage - 2) - 0.4 * treated + 0.4 * np.log(marker / 4.5)
    death = 60 * (random.exponential(size=patients) / np.exp(level + random.normal(0, 0.25, 30)[centre])) ** (1 / 1.2)
    day = random.integers(0, 1461, patients)
    seen = np.minimum((2557 - day) / 30.4375, random.exponential(250, patients))
    other = random.exponential(90 if competing else np.inf, patients)
    return pd.DataFrame(
        {
            "Patient": [f"P{number:04d}" for number in range(1, patients + 1)],
            "Centre": [f"C{number + 1:02d}" for number in centre],
            "Enrolled": (np.datetime64("2016-01-01") + day).astype(str),
            "Age": age.astype(int),
            "Sex": random.choice(["F", "M"], patients),
            "Stage": np.array(["I", "II", "III"])[stage - 1],
            "Treatment": np.where(treated, "New", "Standard"),
            "Marker": marker,
            "Months": np.min([seen, death, other], axis=0).round(1).clip(0.1),
            "Status": np.array(["Alive", "Died", "Transplant"])[np.argmin([seen, death, other], axis=0)],
        }
    )


TRIAL = {"group": "Centre", "outcome": "Status", "follow_up": "Months", "follow_up_unit": "months"}

if __name__ == "__main__":
    from foldstudio.study.sample_data import TRIAL_PATH

    trial().to_csv(TRIAL_PATH, index=False, lineterminator="\n")
