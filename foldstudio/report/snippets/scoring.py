"""Works out how the report's code gets the outcome and the weights from the labelled table, and scores a model."""

from dataclasses import dataclass
from typing import assert_never

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.audit.incidence import group_fold_pairs
from foldstudio.base.outcomes import ClassOutcome, NumberOutcome, SurvivalOutcome
from foldstudio.files.text.write_new import runs_as_formula
from foldstudio.study.study import Study
from foldstudio.table.cells.arrow import matches, one_array
from foldstudio.table.cells.as_text import cell_text
from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.numbers.column import read_numbers

_WEIGHTED = "sample_weight=w"


@dataclass(frozen=True)
class Formula:
    """A metric in both languages, of the outcomes `a`, the predictions `p` and the weights `w`.

    For classes, `p` has a column for each. `several` replaces the Python for more than two.
    """

    python: str
    r: str
    several: str | None = None

    def with_power(self, power: float) -> "Formula":
        """Return the formula with the Tweedie power filled in."""
        if self is FORMULAS["tweedie-deviance"] and power in (1, 2):
            return FORMULAS["poisson-deviance" if power == 1 else "gamma-deviance"]
        python, r = (text.replace("POWER", repr(power)) for text in (self.python, self.r))
        return Formula(python, r, self.several)


FORMULAS = {
    "rmse": Formula(f"metrics.root_mean_squared_error(a, p, {_WEIGHTED})", "sqrt(weighted.mean((a - p)^2, w))"),
    "mse": Formula(f"metrics.mean_squared_error(a, p, {_WEIGHTED})", "weighted.mean((a - p)^2, w)"),
    "mae": Formula(f"metrics.mean_absolute_error(a, p, {_WEIGHTED})", "weighted.mean(abs(a - p), w)"),
    "poisson-deviance": Formula(
        f"metrics.mean_poisson_deviance(a, p, {_WEIGHTED})",
        "weighted.mean(poisson()$dev.resids(a, p, 1), w)",
    ),
    "gamma-deviance": Formula(
        f"metrics.mean_gamma_deviance(a, p, {_WEIGHTED})", "weighted.mean(Gamma()$dev.resids(a, p, 1), w)"
    ),
    "tweedie-deviance": Formula(
        f"metrics.mean_tweedie_deviance(a, p, power=POWER, {_WEIGHTED})",
        """k <- POWER
  2 * weighted.mean(a^(2 - k) / (1 - k) / (2 - k) - a * p^(1 - k) / (1 - k) + p^(2 - k) / (2 - k), w)""",
    ),
    "gini": Formula(
        """np.divide(*(
        # The area over the Lorenz curve, ordered by the prediction and then by the outcome.
        np.cov(a, (np.cumsum(size) - size / 2)[level], aweights=w)[0, 1]
        for order in (p.reshape(len(a), -1)[:, -1], a)
        for level in [np.unique(order, return_inverse=True)[1]]
        for size in [np.bincount(level, w)]
    ))""",
        """area <- function(order) {
    level <- match(order, sort(unique(order)))
    size <- rowsum(w, level)
    sum(w * (a - weighted.mean(a, w)) * (cumsum(size) - size / 2)[level])
  }
  area(as.matrix(p)[, NCOL(p)]) / area(a)""",
    ),
    "log-loss": Formula(
        "np.average(-np.log(p[np.arange(len(a)), a].clip(1e-15)), weights=w)",
        "weighted.mean(-log(pmax(p[cbind(seq_along(a), a + 1)], 1e-15)), w)",
    ),
    "brier": Formula(
        "np.average((p[:, 1] - a) ** 2, weights=w)",
        "weighted.mean(rowSums((p - diag(ncol(p))[a + 1, ])^2), w) / (1 + (ncol(p) == 2))",
        "np.average(((p - np.eye(p.shape[1])[a]) ** 2).sum(axis=1), weights=w)",
    ),
    "error-rate": Formula(
        f"metrics.zero_one_loss(a, p.argmax(axis=1), {_WEIGHTED})",
        'weighted.mean(max.col(p, "first") != a + 1, w)',
    ),
    "auc": Formula(
        f"metrics.roc_auc_score(a, p[:, 1], {_WEIGHTED})",
        """mean(sapply(1:ncol(p), function(k) {
    level <- match(p[, k], sort(unique(p[, k])))
    yes <- rowsum(w * (a == k - 1), level)
    no <- rowsum(w * (a != k - 1), level)
    sum(yes * (cumsum(no) - no / 2)) / sum(yes) / sum(no)
  }))""",
        f'metrics.roc_auc_score(a, p, multi_class="ovr", {_WEIGHTED})',
    ),
}


@dataclass(frozen=True)
class NumberRecipe:
    """How a column's text becomes numbers: as it stands, or after dropping all but digits and the decimal mark."""

    column: str
    decimal: str | None = None
    missing: tuple[str, ...] = ()


@dataclass(frozen=True)
class Scoring:
    formula: Formula
    outcome: str
    # Each spelling of a class, in lower case, with the class's number; the positive class is 1. None for numbers.
    classes: dict[str, int] | None
    # By the code's name for them: "y" and "exposure". None where no simple recipe gives our numbers.
    numbers: dict[str, NumberRecipe | None]
    divides_by_exposure: bool
    unit: str
    # The columns whose cells are equal within a group and differ between groups; None where they are not.
    group_columns: tuple[str, ...] | None
    # Whether some row lacks an outcome or a positive exposure, which the code then has to deal with.
    has_gaps: bool

    @property
    def class_count(self) -> int:
        return len(set(self.classes.values())) if self.classes else 0


def scoring_of(study: Study) -> Scoring | None:
    """Describe how the report's code scores a model, or return None if the study has no outcome."""
    data, outcome = study.data, study.data.outcome
    if outcome is None:
        return None
    classes, numbers = None, {}
    match outcome:
        case ClassOutcome():
            classes = _class_numbers(study, outcome)
        case NumberOutcome():
            numbers["y"] = _number_recipe(study, outcome.name)
        case SurvivalOutcome():
            # No few lines of scikit-learn or base R weigh for censoring.
            return None
        case _:
            assert_never(outcome)
    if data.exposure_name:
        numbers["exposure"] = _number_recipe(study, data.exposure_name)
    return Scoring(
        FORMULAS[study.choices.metric].with_power(study.settings.in_force("tweedie_power")),
        outcome.name,
        classes,
        numbers,
        bool(not classes and data.exposure_name and study.data.outcome_is != "rate"),
        study.choices.unit,
        data.groups.columns if study.choices.unit != "group" or _cells_tell_groups(study) else None,
        has_gaps=not (outcome.known.all() and (data.exposure is None or (data.exposure > 0).all())),
    )


def _class_numbers(study: Study, outcome: ClassOutcome) -> dict[str, int]:
    spellings, known = Spellings.of(study.table.column(outcome.name).cells), outcome.known
    places, codes = group_fold_pairs(
        spellings.codes[known], outcome.codes[known], len(spellings.texts), len(outcome.labels)
    )
    numbers = 1 - codes if outcome.positive == 0 else codes
    texts = spellings.texts.take(places)
    classes = {}
    for text, guarded, number in zip(texts.to_pylist(), runs_as_formula(texts).to_pylist(), numbers, strict=True):
        for written in (text, "'" + text) if guarded else (text,):
            classes[written.strip().lower()] = int(number)
    return dict(sorted(classes.items(), key=lambda pair: pair[1]))


def _number_recipe(study: Study, name: str) -> NumberRecipe | None:
    column = study.table.column(name)
    if column.merged:
        return None
    texts, ours = one_array(cell_text(column.cells)).fill_null(""), read_numbers(study.table, name).values
    missing = study.table.settings.missing
    texts = pc.if_else(pc.is_in(texts, pa.array(missing, texts.type)), "", texts)
    for decimal in (None, ".", ","):
        bare = pc.utf8_trim_whitespace(texts)
        if decimal:
            bare = pc.replace_substring(pc.replace_substring_regex(texts, f"[^-0-9{decimal}]", ""), ",", ".")
        is_number = matches(bare, r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
        theirs = pc.if_else(is_number, bare, "nan").cast(pa.float64()).to_numpy()
        if np.allclose(theirs, ours, atol=0, equal_nan=True):
            return NumberRecipe(name, decimal, missing)
    return None


def _cells_tell_groups(study: Study) -> bool:
    """Return whether the ID cells alone give the groups, which links, look-alike IDs or blanks can prevent."""
    groups = study.data.groups
    if not groups.columns:
        return not groups.is_grouped
    cells = {str(place): cell_text(study.table.column(name).cells) for place, name in enumerate(groups.columns)}
    rows = pa.table({**cells, "group": groups.codes}).filter(groups.included)
    counts = (len(rows.group_by(keys).aggregate([])) for keys in (list(cells), rows.column_names))
    return all(count == groups.count for count in counts)
