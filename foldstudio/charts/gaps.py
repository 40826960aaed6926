"""The parts of imbalance by name, each beside what random folds give."""

from dataclasses import dataclass

from foldstudio.audit.results import Balance
from foldstudio.base.words import percent
from foldstudio.report.terms import Terms


@dataclass(frozen=True)
class Gap:
    name: str
    meaning: str
    ours: float
    random: float


def compared_gaps(terms: Terms, random: Balance) -> list[Gap]:
    part = terms.part.one
    meaning = f"A {part}'s size against its fair share"
    gaps = [Gap("Size", meaning, terms.balance.size_gap, random.size_gap)]
    for ours, theirs in zip(terms.balance.spreads, random.spreads, strict=False):
        name = ours.variable.name
        kinds = "class" if ours.means is None else "range"
        meaning = f"A {part}'s rows in each {kinds} of {name} against its fair share"
        gaps.append(Gap(f"Mix of {name}", meaning, ours.mix_gap, theirs.mix_gap))
        if ours.means is not None:
            meaning = f"A {part}'s mean less the overall mean, as a share of the standard deviation"
            gaps.append(Gap(f"Mean {name}", meaning, ours.mean_gap, theirs.mean_gap))
    return gaps


def gap_text(gap: float) -> str:
    return percent(gap) if gap < 0.99 else percent(gap, 0)
