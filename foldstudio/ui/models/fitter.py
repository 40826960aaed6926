"""Fits the session's reference models in a child process, on a lane of their own so that nothing waits for them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from foldstudio.base.errors import InputError
from foldstudio.base.settings.declaration import Stage
from foldstudio.settings.settings import Settings
from foldstudio.ui.models.jobs import Jobs

if TYPE_CHECKING:
    from foldstudio.engine.plan import Plan
    from foldstudio.models.job import FitOutput
    from foldstudio.study.fitting.results import Fits
    from foldstudio.study.study import Study

FITTING, FITTING_LADDER = "Fitting reference models", "Fitting the ladder"
_FIT, _SCORE, _LADDER = "fit", "score", "ladder"


@dataclass(frozen=True, eq=False)
class FitRequest:
    models: tuple[str, ...]
    # A column that the user wants among the predictors, though it would be left out.
    ticking: str | None = None


@dataclass(frozen=True)
class _Inputs:
    """Studies whose inputs are equal have the same fits."""

    # Compared by identity: a study keeps its plan just as long as its data is read in the same way.
    plan: "Plan"
    settings: Settings

    @property
    def without_test_score(self) -> "_Inputs":
        return replace(self, settings=self.settings.up_to(Stage.FIT))


class Fitter:
    """Fits the models that a study's settings ask for, and hands `take` the study with them and their scores.

    It then fits the ladder, and hands the study over once more.
    """

    def __init__(self, lane: Jobs, take: Callable[["Study"], None], notify: Callable[[], None]) -> None:
        self._lane, self._take, self._notify = lane, take, notify
        self._study: Study | None = None
        # What the running or the last fit is of, and its result once it has one.
        self._inputs: _Inputs | None = None
        self._fits: Fits | None = None
        self._is_fitting_ladder = False
        # The last fits of the folds alone, which opening or closing the test score does not change.
        self._of_folds: dict[_Inputs, FitOutput] = {}
        # Why the fit has not started, if it would take long.
        self.question: str | None = None
        self.problem: BaseException | None = None

    @property
    def is_scoring(self) -> bool:
        """Whether the models are fitted, and only their scores are still to come."""
        return self._study is not None and self._study.fits is None and self._fits is not None and self.problem is None

    def expect(self, settings: Settings) -> None:
        """Forget the study, since another is being made. A fit that the next one could not use is stopped."""
        self._lane.drop(_SCORE)
        self._study = None
        if self._inputs is not None and self._inputs.settings != settings.up_to(Stage.TEST):
            self._forget()
        if any(inputs.settings != settings.up_to(Stage.FIT) for inputs in self._of_folds):
            self._of_folds = {}

    def start(self, study: "Study") -> None:
        """Work on a study, unless it asks for no model or has its fits and their ladder."""
        if not study.settings.fit or (study.fits is not None and not study.awaits_ladder):
            return
        self._study = study
        inputs = _Inputs(study.plan, study.settings.up_to(Stage.TEST))
        if inputs != self._inputs:
            self._forget()
            self._inputs, self._fits = inputs, study.fits
            if study.fits is None:
                self._start_fit(study, may_ask=True)
        self._score()

    def go_on(self) -> None:
        """Fit after all: the user has agreed to a long fit, or wants a stopped one again."""
        if self._study is not None:
            may_ask = self.question is None
            self.question = self.problem = None
            if self._fits is None:
                self._start_fit(self._study, may_ask)
            self._score()
            self._notify()

    def _start_fit(self, study: "Study", may_ask: bool) -> None:
        assert self._inputs is not None
        of_folds = self._of_folds.get(self._inputs.without_test_score)
        self._lane.start(_FIT, partial(_fit, study, may_ask, of_folds), self._take_fits, self._fail)

    def _forget(self) -> None:
        self._lane.drop(_FIT)
        self._lane.drop(_LADDER)
        self._is_fitting_ladder = False
        self._inputs = self._fits = self.question = self.problem = None

    def _take_fits(self, answer: "tuple[Fits, FitOutput] | str") -> None:
        if isinstance(answer, str):
            self.question = answer
        else:
            assert self._inputs is not None
            self._fits, output = answer
            if not self._inputs.settings.score_test:
                self._of_folds = {self._inputs: output}
            self._score()
        self._notify()

    def _score(self) -> None:
        """Score the fits that the study lacks. If it has them all, go on to the ladder."""
        if self._study is None or self._fits is None:
            return
        if self._study.fits is not self._fits:
            self.problem = None
            self._lane.start(_SCORE, partial(_scored, self._study, self._fits), self._hand_over, self._fail)
        elif not (self._is_fitting_ladder or self.problem):
            self._is_fitting_ladder = True
            self._lane.start(_LADDER, partial(_with_ladder, self._study), self._take_ladder, self._fail)

    def _take_ladder(self, fits: "Fits") -> None:
        self._fits, self._is_fitting_ladder = fits, False
        self._score()

    def _hand_over(self, study: "Study") -> None:
        self._study = study if study.awaits_ladder else None
        self._take(study)
        self._score()

    def _fail(self, error: BaseException) -> None:
        self._is_fitting_ladder = False
        # A traceback would keep the job's arrays alive for as long as the message is shown.
        self.problem = error.with_traceback(None) if isinstance(error, InputError) else error
        self._notify()


def _fit(study: "Study", may_ask: bool, of_folds: "FitOutput | None") -> "tuple[Fits, FitOutput] | str":
    """Return the fits with the job's output, or else the warning to show before a long fit."""
    from foldstudio.base.system.child_process import run_in_child
    from foldstudio.study.fitting.fit import prepare_fit

    fitting = prepare_fit(study)
    if of_folds is not None:
        output = fitting.with_test_part(of_folds, partial(run_in_child, FITTING))
    elif may_ask and fitting.warning and not study.settings.long_fit:
        return fitting.warning
    else:
        output = run_in_child(FITTING, fitting.job)
    return fitting.finished(output), output


def _with_ladder(study: "Study") -> "Fits":
    from foldstudio.base.system.child_process import run_in_child
    from foldstudio.study.fitting.fit import prepare_fit
    from foldstudio.study.ladder.fit import run_jobs

    return prepare_fit(study).with_ladder(study, lambda jobs: run_in_child(FITTING_LADDER, partial(run_jobs, jobs)))


def _scored(study: "Study", fits: "Fits") -> "Study":
    fitted = study.with_fits(fits)
    # Worked out on this lane, so that neither the review nor an export has to.
    _ = fitted.findings_before_search
    return fitted
