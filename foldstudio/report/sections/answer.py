"""Puts the ranking into words: which model is best, what it gains, and whether the data can tell."""

from decimal import ROUND_FLOOR, Context

from foldstudio.base.words import figure, quoted, upper_first
from foldstudio.models.names import LINEAR, TREES
from foldstudio.scoring.measures.values import Evidence, Lead, Ranking
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.results import Scores

_REFERENCE_MODELS = {LINEAR: "the linear model", TREES: "the boosted trees"}
_DOUBTS = {
    Evidence.UNTESTED: ", with no interval to say how sure that is",
    Evidence.COULD_BE_CHANCE: ", which could be chance",
    Evidence.CLEAR: "",
}


def ranking_sentence(scores: Scores) -> str:
    """Name any winner, and word its gain and its leads over its rival and any tariff. It is empty without a ranking."""
    ranking = scores.measures.ranking
    if ranking is None:
        return ""
    sentences = [*_verdict(scores, ranking), _miscalibration(scores, ranking, ranking.best)]
    if ranking.over_models and ranking.beats_baseline and not ranking.can_tell:
        # This is why a model may rank below one that it outscores.
        sentences.append(_miscalibration(scores, ranking, ranking.lead.over))
    return " ".join(f"{upper_first(one)}." for one in sentences if one)


def _verdict(scores: Scores, ranking: Ranking) -> list[str]:
    metric, best = METRICS[scores.metric], model_name(scores, ranking.best)
    measure = "error" if metric.chance is None else metric.title
    # The question behind a tariff is whether it can be beaten, so it is answered wherever the tariff ranks.
    leads = [*ranking.over_models[:1], *(one for one in ranking.over_models[1:] if one.over == ranking.tariff)]
    if not ranking.over_models:
        return [f"the {measure} of {best} {_gain(scores, ranking)}"]
    if not ranking.beats_baseline:
        if any(one.gain.is_clearly_positive for one in scores.measures.models.values()):
            return ["no model is clearly best", f"the {measure} of {best} {_gain(scores, ranking)}"]
        own = f"the {measure} of {best} {_gain(scores, ranking, 'it')}"
        return [f"no model is shown to beat {_baseline(scores)}", own]
    its, s = ("their", "") if best == _REFERENCE_MODELS[TREES] else ("its", "s")
    beaten = [one for one in leads if one.is_clear_win]
    side = "above" if metric.higher_is_better else "below"
    over = " and ".join(f"that of {model_name(scores, one.over)}" for one in beaten)
    opening = f"{best} predict{s} best" if ranking.can_tell else f"{best} rank{s} first"
    return [
        opening + ("" if ranking.can_tell else f", but {_doubt(scores, leads[0])}"),
        f"{its} {measure} {_gain(scores, ranking)}" + (f", and clearly {side} {over}" if beaten else ""),
        *(_doubt(scores, one) for one in leads[1:] if not one.is_clear_win),
    ]


def _doubt(scores: Scores, lead: Lead) -> str:
    """Say why a lead is no win."""
    rival = model_name(scores, lead.over)
    if lead.size is None:
        return f"{rival} cannot be compared on the same rows"
    if lead.size == 0:
        return f"{rival} scored the same"
    if lead.evidence is Evidence.UNTESTED:
        return f"there is no interval for the gap to {rival}"
    return f"the gap to {rival} could be chance"


def _gain(scores: Scores, ranking: Ranking, than: str = "") -> str:
    """Say how the best model stands to the baseline, with the least that it gains if that is above 0."""
    chance, gain = METRICS[scores.metric].chance, scores.measures.models[ranking.best].gain
    than = than or f"that of {_baseline(scores)}"
    if gain.value is None:
        return f"cannot be compared with {than}"
    doubt = _DOUBTS[ranking.over_baseline.evidence]
    least = (gain.interval.bounds or (0,))[0] if ranking.beats_baseline else None
    if chance is None:
        limit = f" (at least {_rounded_down(least)}%)" if least else ""
        return f"is {figure(abs(gain.value), 2)}%{limit} {'above' if gain.value < 0 else 'below'} {than}{doubt}"
    # A gain is a share of the way from the baseline to 1.
    to_beat = ranking.score - (ranking.over_baseline.size or 0)
    limit = f" (at least {_rounded_down(to_beat + (1 - to_beat) * least / 100, 3)})" if least else ""
    return f"is {figure(ranking.score, 3)}{limit}, against {figure(to_beat, 3)} for {_baseline(scores)}{doubt}"


def _rounded_down(limit: float, digits: int = 2) -> str:
    return figure(float(Context(digits, ROUND_FLOOR).create_decimal(limit)), digits)


def _baseline(scores: Scores) -> str:
    return scores.baseline.title if METRICS[scores.metric].chance is None or scores.baseline.by_group else "guessing"


def model_name(scores: Scores, model: str) -> str:
    return _REFERENCE_MODELS[model] if model in scores.fitted else quoted(model)


def _miscalibration(scores: Scores, ranking: Ranking, name: str) -> str:
    if (ratio := ranking.miscalibrated.get(name)) is None:
        return ""
    size = "low" if ratio > 1 else "high"
    return f"the predictions of {model_name(scores, name)} are too {size} (actual over expected is {figure(ratio, 3)})"
