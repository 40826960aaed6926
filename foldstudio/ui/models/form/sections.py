"""Decides which settings the form offers, and in what words."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from foldstudio.base.outcomes import Outcome
from foldstudio.base.words import BLOCK, GROUP, ROW, Noun, quoted, upper_first
from foldstudio.engine.methods import METHODS
from foldstudio.engine.methods.leave_one_out import LEAVE_ONE_OUT
from foldstudio.models.names import MODEL_TITLES
from foldstudio.scoring.final_score import plan_of_test_part
from foldstudio.scoring.measures.thresholds import predicts_one_risk
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.weighting.units import UNITS
from foldstudio.settings.applicability import applicable_methods, applicable_settings, default_method, target_of
from foldstudio.settings.plan import CUSTOM
from foldstudio.settings.settings import Settings
from foldstudio.settings.targets import NEW_PLACES, TARGETS
from foldstudio.study.study import Study
from foldstudio.suggestions.columns import Suggestions
from foldstudio.table.columns.headings import group_noun
from foldstudio.table.dataset import Dataset
from foldstudio.table.ids.sites import suits_leave_one_out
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
    "time_format": "Automatic, or such as %j/%y",
    "inner_folds": "None",
    "threshold": "None, or such as 10%, 20%",
    "gap": "None, or such as 30d or 2",
    "window": "All, or such as 2y",
    "fold_column": "Choose a column",
    "weight": "Optional",
    "follow_up": "For a time to an event",
    "follow_up_unit": "Not given",
    "positive": "None: score every class",
    "group_pattern": "The whole cell",
    "run_length": "None, or a number of rows",
    "keep_folds": "A column of folds",
    "keep_from": "A lookup file",
    "area": "Around these places",
}
# The help of this option names its values, which the form does not show.
_HELP = {"unit": "What counts equally in a score."}
# The label, example and hint of what the model will predict, where each row stands alone.
_WITHOUT_GROUPS = {
    "new": ("new rows", "for rows that are not in this file", "Rows are split one by one."),
    "later": ("later dates", "in the next period", "Each split trains only on earlier times."),
}
# These are then the same as another, so they are offered only while chosen.
_LIKE_WITHOUT_GROUPS = {"known": "new", "new-later": "later"}
_FROM_CHOICES = ("method", "folds", "seed", "repeats", "size_by", "metric", "unit")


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
        return (
            (self._data.groups.unblocked or self._data.groups).noun if self._data else group_noun(self.settings.group)
        )

    @property
    def _dealt(self) -> Noun:
        if self.settings.target == NEW_PLACES:
            return BLOCK
        by_row = self.settings.no_group and not self.settings.run_length
        return ROW if by_row or target_of(self.settings).name == "known" else self._noun

    @property
    def _outcome(self) -> Outcome | None:
        return self._data.outcome if self._data else None

    @property
    def _classes(self) -> dict[str, bool]:
        """The outcome's classes as the column holds them, and whether each is positive."""
        outcome = self._outcome
        return {label: label in outcome.positive_labels for label in outcome.written_labels} if outcome else {}

    def _matters(self, name: str) -> bool:
        match name:
            case "metric" | "unit" | "fit":
                return bool(self.settings.outcome)
            case "fit_all" | "long_fit":
                return bool(self.settings.fit)
            case "tweedie_power":
                return self._value("metric") == "tweedie-deviance"
            case "prediction_is":
                return bool(self.settings.scored_columns)
            case "threshold":
                return self._outcome is not None and predicts_one_risk(self._outcome)
            case "score_test":
                return self.latest is not None and plan_of_test_part(self.latest.plan) is not None
            case "positive":
                return len(self._classes) > 1
            case "follow_up":
                is_asked_for = self.settings.outcome_kind == "survival" or self.settings.metric in ("c-index", "uno-c")
                return bool(self.settings.follow_up or is_asked_for or self._classes)
            case "outcome_is":
                return self._outcome is None or not self._outcome.has_probabilities
            case "latitude" | "longitude" | "easting" | "northing":
                return self.settings.target == NEW_PLACES or bool(self.settings.coordinates)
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
        if name == "horizon" and self._outcome and (horizon := self._outcome.facts.get(name)):
            return replace(field, placeholder=f"{horizon:g}")
        if name == "outcome" and (outcome := self._outcome) and outcome.follow_up:
            return replace(field, note=f"{upper_first(outcome.described(outcome.name))}.")
        if name == "target":
            return replace(field, note=next(one.help for one in field.options if one.value == field.value))
        if name == "method" and self._suits_leave_one_out:
            return replace(field, suggestions=(LEAVE_ONE_OUT.name,))
        if name == "group" and self.settings.target == NEW_PLACES:
            return replace(field, placeholder="Blocks of places")
        if name == "group" and self.settings.run_length:
            return replace(field, placeholder=f"Runs of {self.settings.run_length:,} rows", suggestions=())
        if name == "group" and self.settings.no_group:
            return replace(field, placeholder="No groups", suggestions=())
        return field

    @property
    def _suits_leave_one_out(self) -> bool:
        """Whether the groups are so few that each had better be a fold, and the user has chosen no other plan."""
        settings, data = self.settings, self._data
        is_open = not (settings.method or settings.folds) and target_of(settings).name == "new" and bool(settings.group)
        is_open = is_open and self._value("method") != LEAVE_ONE_OUT.name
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
        if name == "positive" and self.latest and self.latest.settings.positive == self.settings.positive:
            return tuple(label for label, is_positive in self._classes.items() if is_positive)
        if (given := getattr(self.settings, name)) is not None:
            return given
        if name in _FROM_CHOICES and self.latest and getattr(self.latest.settings, name) is None:
            default = getattr(self.latest.choices, name)
            if name != "method" or default in applicable_methods(self.settings):
                return default
        if name == "outcome_is":
            return self.latest.data.outcome_is if self.latest and not self.latest.settings.outcome_is else "total"
        outcome = self._outcome
        if name == "outcome_kind" and outcome:
            return outcome.kind
        declared = _DECLARED[name]
        # Other controls stay empty, and show their default as a placeholder.
        if declared.default_text and (declared.choices or name == "folds"):
            return declared.default
        return {"target": target_of(self.settings).name, "method": default_method(self.settings)}.get(name)

    def _options(self, name: str) -> Iterator[Option]:
        weight = quoted(self.settings.weight or "", 20)
        scored = BLOCK if self.settings.target == NEW_PLACES else self._noun
        match name:
            case "target":
                yield from self._targets()
            case "method":
                yield from self._methods()
            case "metric":
                yield from self._metrics()
            case "unit":
                for unit in UNITS.values():
                    if self.settings.weight or not unit.needs_exposure:
                        title = f"By {weight}" if unit.needs_exposure else f"Each {scored.put_into(unit.title)} equally"
                        yield Option(unit.name, upper_first(title), scored.put_into(unit.explanation))
            case "fit":
                yield from (Option((), "No models"), Option(tuple(MODEL_TITLES), "Both reference models"))
                yield from (Option((one,), f"Only {one}", upper_first(title)) for one, title in MODEL_TITLES.items())
            case "size_by":
                yield from (Option("rows", "Rows"), Option("groups", upper_first(scored.many)))
                yield from [Option("weight", f"Total of {weight}")] if self.settings.weight else []
            case "outcome_is":
                yield from (Option("total", "A total"), Option("rate", f"A rate per {weight}"))
            case "outcome_kind":
                yield from (Option("number", "A number"), Option("class", "Classes"))
                yield Option("survival", "A time to an event")
            case "positive" | "censored":
                labels = dict.fromkeys([*self._classes] or getattr(self.settings, name))
                yield from (Option(label, label) for label in labels)
            case "blank_ids":
                yield Option(None, "Ask me")
                yield Option("exclude", "Leave those rows out")
                yield Option("own", f"Each is its own {self._noun.one}")
                yield Option("together", f"All are one {self._noun.one}")
                yield Option("fill-down", "Use the ID above")
            case _:
                yield from (Option(choice, upper_first(choice)) for choice in _DECLARED[name].choices)

    def _targets(self) -> Iterator[Option]:
        outcome = quoted(self.settings.outcome, 24) if self.settings.outcome else "the outcome"
        is_by_row = self.settings.no_group and not self.settings.run_length
        for target in TARGETS.values():
            texts = (target.predicts, target.example, target.why)
            if is_by_row and target.name in _LIKE_WITHOUT_GROUPS and target is not target_of(self.settings):
                continue
            if is_by_row:
                texts = _WITHOUT_GROUPS.get(_LIKE_WITHOUT_GROUPS.get(target.name, target.name), texts)
            predicts, example, why = map(self._noun.put_into, texts)
            yield Option(target.name, upper_first(predicts), f"For example, {outcome} {example}. {why}")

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
                if (metric.takes_two_classes or metric.takes_follow_up) and self._outcome
                else kind in (None, metric.kind)
            )
            if suits or metric.name == self.settings.metric:
                yield Option(metric.name, upper_first(metric.title), metric.explanation)
