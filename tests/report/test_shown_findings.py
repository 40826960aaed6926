import numpy as np
import pandas as pd

from foldstudio.cli.text import study_text
from foldstudio.report.shown_findings import shown_findings
from tests.report.plain_text import report_text
from tests.studies import study_of

RANDOM = np.random.default_rng(0)
LOSS = RANDOM.gamma(2, size=600)
FRAME = pd.DataFrame({"policy": RANDOM.permutation(600) // 3, "loss": LOSS, "paid": LOSS * 0.9, "tax": LOSS / 5})


def test_like_giveaways_read_as_one_warning_whose_remedies_settle_them_all():
    study = study_of(FRAME, group="policy", outcome="loss")
    for text in (report_text(study), " ".join(study_text(study).split())):
        assert text.count("almost perfectly") == text.count('Each of "paid" and "tax" alone predicts "loss"') == 1
    assert "Settle the open question below." in report_text(study)
    (joined,) = (one for one in shown_findings(study.findings) if one.code == "giveaway-column")
    assert [one.setting for one in joined.remedies] == ["exclude", "dismiss"]
    for remedy in joined.remedies:
        assert study_of(FRAME, group="policy", outcome="loss", **{remedy.setting: remedy.value}).leaks.is_clear


def test_a_dismissed_giveaway_stays_apart():
    study = study_of(FRAME, group="policy", outcome="loss", dismiss=("giveaway-column:tax=Fixed in advance",))
    assert shown_findings(study.findings) == list(study.findings)
