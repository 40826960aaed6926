"""These values hold the ladder's predictions, and turn them into one gain for each rung."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import ROW, listing, quoted
from foldstudio.scoring.measures.gain import gain
from foldstudio.scoring.prediction import OutOfFold, Prediction
from foldstudio.scoring.results import Ladder, Rung
from foldstudio.scoring.scorer import Scorer


@dataclass(frozen=True, eq=False)
class FittedRung:
    new: str
    label: str
    remedy: Remedy | None
    # Missing wherever any other rung's is, so that all are scored on the same rows.
    prediction: Prediction


@dataclass(frozen=True, eq=False)
class FittedLadder:
    """Holds what does not depend on the metric. The first rung is the plan's own."""

    model: str
    rungs: tuple[FittedRung, ...]
    is_sampled: bool

    def scored(self, scorer: Scorer) -> Ladder:
        """Hold every rung against one baseline on the plan's first repeat. It knows no group, as some rungs do not."""
        plain = [rule for rule in scorer.baselines if not rule.by_group]
        baseline = scorer.baseline if scorer.baseline in plain else plain[-1]
        title = scorer.baselines[baseline].title if scorer.metric.chance is None else "guessing"
        scorer = replace(scorer, chosen_baseline=baseline)
        rungs, columns, noun = [], len(scorer.plan.labellings), scorer.data.groups.noun
        predicted = (scorer.predicted(OutOfFold(self.model, (one.prediction,) * columns))[0] for one in self.rungs)
        pairs = [scorer.beside_baseline(0, one) for one in predicted]
        for one, pair in zip(self.rungs, pairs, strict=True):
            drop = gain([(pairs[0][0], pair[0])], scorer.unit, noun, by_group=True).interval.bounds
            least_drop = (drop and drop[0]) or 0.0
            estimate = gain([pair], scorer.unit, noun)
            rungs.append(Rung(one.new, one.label, one is self.rungs[0], estimate, one.remedy, least_drop))
        rungs.sort(key=lambda rung: -(rung.gain.value or 0))
        return Ladder(self.model, title, tuple(rungs), len(pair[0].rows), self.is_sampled)


def ladder_findings(ladder: Ladder) -> Iterator[Finding]:
    if not (halving := ladder.halving):
        return
    drops = listing([f"to {one.gain_text} for new {one.label}" for one in halving])
    message = (
        f"On the same {ROW.counted(ladder.rows)}, the gain of {quoted(ladder.model)} over {ladder.baseline} falls "
        f"from {ladder.plan.gain_text} in this plan {drops}. If the model must predict those, these scores are too "
        "good."
    )
    yield Finding("gain-halved", "warning", message, remedies=tuple(one.remedy for one in halving if one.remedy))
