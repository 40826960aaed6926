"""Each reference model's error on row-wise folds, beside its error on grouped ones."""

from foldstudio.charts.chart import Chart, Series
from foldstudio.charts.palette import NEUTRAL, TOO_MANY
from foldstudio.charts.scores.paired_bars import paired_bars
from foldstudio.report.presenter import Presenter
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.results import Scores


def leakage_chart(presenter: Presenter, scores: Scores) -> Chart | None:
    leakage, group = scores.leakage, presenter.group
    if leakage is None or not leakage.models or not leakage.grouped > 0:
        return None
    checks = {**leakage.models, f"{group.one}'s own mean": leakage}
    # With whole groups held out, a group's own mean is the overall mean, so its error is that of no model.
    shares = {
        Series("rows split", "■", TOO_MANY): [one.row_wise / leakage.grouped for one in checks.values()],
        Series(f"{group.many} kept whole", "■", NEUTRAL): [one.grouped / leakage.grouped for one in checks.values()],
    }
    return Chart(
        "scores:leakage",
        "What splitting by row would do",
        f"100% is the {METRICS[leakage.metric].title} of no model. A shorter bar with rows split is skill that new "
        f"{group.many} would not see.",
        *paired_bars("Error, against no model", list(checks), shares),
    )
