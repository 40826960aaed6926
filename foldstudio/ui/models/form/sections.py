"""Decides which settings the form offers, and in what words."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from foldstudio.base.variables import Classes, Numbers
from foldstudio.base.words import GROUP, ROW, Noun, quoted, upper_first
from foldstudio.engine.methods import METHODS
from foldstudio.engine.methods.leave_one_out import LEAVE_ONE_OUT
from foldstudio.models.names import MODEL_TITLES
from foldstudio.scoring.final_score import plan_of_test_part
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.weighting.units import UNITS
from foldstudio.study.settings.applicability import applicable_methods, applicable_settings, default_method, target_of
from foldstudio.study.settings.plan import CUSTOM
from foldstudio.study.settings.settings import Settings
from foldstudio.study.settings.targets import TARGETS
from foldstudio.study.study import Study
from foldstudio.study.suggestions.columns import Suggestions, suits_leave_one_out
from foldstudio.table.dataset import Dataset
from foldstudio.table.ids.nouns import group_noun
from foldstudio.ui.models.form.fields import Field, Option
from foldstudio.ui.models.session import Session

_DECLARED = Settings.declarations()
_LABELS = {
    "link": "Link by",
    "outcome_kind": "Treat as",
    "metric": "Score by",
    "unit": "Counting",
    "time": "Date or time",
    "test_share": "Test part",
    "size_by": "Size in",
    "fold_column": "Folds in",
    "fit": "Fit",
    "exclude": "Fit without",
    "prediction_is": "Predicted is",
    "keep_folds": "Fill blanks in",
    "keep_from": "Reuse lookup",
    "exact_ids": "Keep look-alike IDs apart",
}
_PLACEHOLDERS = {
    "group": "Choose a column",
    "time": "Choose a column",
    "outcome": "Optional",
    "test_share": "None, or such as 20%",
    "test_from": "None, or a year or a date",
    "inner_folds": "None",
    "gap": "None, or such as 30d or 2",
    "window": "All, or such as 2y",
    "fold_column": "Choose a column",
    "weight": "Optional",
    "group_pattern": "The whole cell",
    "predictor": "All that are suitable",
    "keep_folds": "A column of folds",
    "keep_from": "A lookup file",
}
# The help of this option names its values, which the form does not show.
_HELP = {"unit": "What counts equally in a score."}
_FROM_CHOICES = ("method", "seed", "repeats", "size_by", "metric", "unit")


@dataclass(frozen=True)
class Form:
    settings: Settings
    suggestions: Suggestions
    # The last study of the same group and outcome. It words the form, and knows the defaults.
    latest: Study | None

    @classmethod
    def of(cls, session: Session) -> "Form":
        assert session.opened is not None
        settings, latest = session.settings, session.latest
        same = latest and (latest.settings.group, latest.settings.outcome) == (settings.group, settings.outcome)
        review, found = session.review, replace(session.opened.suggestions, predictions=())
        if review and review.study.settings.outcome == settings.outcome:
            found = replace(found, predictions=review.predictions, exposure=(*found.exposure, *review.sizes))
        return cls(settings, found, latest if same else None)

    def fields(self) -> dict[str, Field]:
        """Return the fields of the settings that apply, by name."""
        names, given = applicable_settings(self.settings), self.settings.given()
        return {name: self._field(name) for name in names if name in given or self._matters(name)}

    @property
    def _data(self) -> Dataset | None:
        return self.latest.data if self.latest else None

    @property
    def _noun(self) -> Noun:
        if not self.settings.group:
            return GROUP
        return self._data.groups.noun if self._data else group_noun(self.settings.group)

    @property
    def _dealt(self) -> Noun:
        return self._noun if target_of(self.settings).name != "known" and not self.settings.no_group else ROW

    @property
    def _outcome(self) -> Numbers | Classes | None:
        return self._data.outcome if self._data else None

    def _matters(self, name: str) -> bool:
        match name:
            case "metric" | "unit" | "fit":
                return bool(self.settings.outcome)
            case "predictor" | "exclude" | "fit_all" | "long_fit":
                return bool(self.settings.fit)
            case "tweedie_power":
                return self.settings.metric == "tweedie-deviance"
            case "prediction_is":
                return bool(self.settings.weight and self.settings.scored_columns)
            case "score_test":
                return self.latest is not None and plan_of_test_part(self.latest.plan) is not None
            case "positive":
                return isinstance(self._outcome, Classes) and len(self._outcome.labels) == 2
            case "outcome_is":
                return self._outcome is None or isinstance(self._outcome, Numbers)
            case "folds" | "seed":
                return not self.settings.fold_column
        return True

    def _field(self, name: str) -> Field:
        declared = _DECLARED[name]
        when_empty = declared.default_text.replace(",", ", ") or ("None" if declared.names_column else "Automatic")
        field = Field(
            name,
            _LABELS.get(name, declared.label),
            _HELP.get(name, declared.help),
            self._value(name),
            tuple(self._options(name)),
            _PLACEHOLDERS.get(name, when_empty),
            suggestions=self._suggested(name),
        )
        if name == "target" and self.settings.test_from and self._value("method") not in ("time", "holdout"):
            return replace(field, note="The test part holds the latest rows. The folds mix the earlier times.")
        if name == "target":
            return replace(field, note=self._noun.put_into(target_of(self.settings).why))
        if name == "method" and self._suits_leave_one_out:
            return replace(field, suggestions=(LEAVE_ONE_OUT.name,))
        if name == "group" and self.settings.no_group:
            return replace(field, placeholder="No groups", suggestions=())
        return field

    @property
    def _suits_leave_one_out(self) -> bool:
        """Whether the groups are so few that each had better be a fold, and the user has chosen no other plan."""
        settings, data = self.settings, self._data
        is_open = not (settings.method or settings.folds) and target_of(settings).name == "new" and bool(settings.group)
        return is_open and data is not None and suits_leave_one_out(data.groups.count)

    def _suggested(self, name: str) -> tuple[str, ...]:
        if name == "fold_column":
            return tuple(column for folds in self.suggestions.fold_sets for column in folds.columns)
        taken = (*self.settings.group, self.settings.outcome)
        found = self.suggestions
        names = {
            "group": found.group,
            "outcome": found.outcome,
            "weight": found.exposure,
            "time": found.time,
            "prediction": found.predictions,
        }
        return tuple(one for one in names.get(name, ()) if one not in taken)

    def _value(self, name: str) -> object:
        if name == "fit":
            return tuple(one for one in MODEL_TITLES if one in self.settings.fit)
        if (given := getattr(self.settings, name)) is not None:
            return given
        if name in _FROM_CHOICES and self.latest and getattr(self.latest.settings, name) is None:
            default = getattr(self.latest.choices, name)
            if name != "method" or default in applicable_methods(self.settings):
                return default
        outcome = self._outcome
        if name == "outcome_kind" and outcome:
            return outcome.kind
        if name == "positive" and self._data and self._data.positive_label is not None:
            return self._data.positive_label
        declared = _DECLARED[name]
        # Other controls stay empty, and show their default as a placeholder.
        if declared.default_text and (declared.choices or name == "folds"):
            return declared.default
        return {"target": target_of(self.settings).name, "method": default_method(self.settings)}.get(name)

    def _options(self, name: str) -> Iterator[Option]:
        weight = quoted(self.settings.weight or "", 20)
        match name:
            case "target":
                for target in TARGETS.values():
                    yield Option(
                        target.name, upper_first(self._noun.put_into(target.predicts)), self._noun.put_into(target.why)
                    )
            case "method":
                yield from self._methods()
            case "metric":
                yield from self._metrics()
            case "unit":
                for unit in UNITS.values():
                    if self.settings.weight or not unit.needs_exposure:
                        title = (
                            f"By {weight}" if unit.needs_exposure else f"Each {self._noun.put_into(unit.title)} equally"
                        )
                        yield Option(unit.name, upper_first(title), self._noun.put_into(unit.explanation))
            case "fit":
                yield from (Option((), "No models"), Option(tuple(MODEL_TITLES), "Both reference models"))
                yield from (Option((one,), f"Only {one}", upper_first(title)) for one, title in MODEL_TITLES.items())
            case "size_by":
                yield from (Option("rows", "Rows"), Option("groups", upper_first(self._noun.many)))
                yield from [Option("weight", f"Total of {weight}")] if self.settings.weight else []
            case "outcome_is":
                yield from (Option("total", "A total"), Option("rate", f"A rate per {weight}"))
            case "outcome_kind":
                yield from (Option("number", "A number"), Option("class", "Classes"))
            case "positive" if isinstance(self._outcome, Classes):
                yield from (Option(label, label) for label in self._outcome.labels)
            case "blank_ids":
                yield Option(None, "Ask me")
                yield Option("exclude", "Leave those rows out")
                yield Option("own", f"Each is its own {self._noun.one}")
                yield Option("together", f"All are one {self._noun.one}")
                yield Option("fill-down", "Use the ID above")
            case _:
                yield from (Option(choice, upper_first(choice)) for choice in _DECLARED[name].choices)

    def _methods(self) -> Iterator[Option]:
        for method in (METHODS[name] for name in applicable_methods(self.settings)):
            yield Option(method.name, method.title, self._dealt.put_into(method.description))
        if self.settings.method == CUSTOM:
            yield Option(CUSTOM, "Your own function")

    def _metrics(self) -> Iterator[Option]:
        kind = self._value("outcome_kind")
        for metric in METRICS.values():
            suits = (
                metric.suits(self._outcome)
                if metric.takes_two_classes and self._outcome
                else kind in (None, metric.kind)
            )
            if suits or metric.name == self.settings.metric:
                yield Option(metric.name, upper_first(metric.title), metric.explanation)
