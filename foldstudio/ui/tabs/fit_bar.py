"""The line of the Scores tab that fits the reference models: its button, or how the fit is going."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from foldstudio.base.errors import InputError
from foldstudio.base.progress import Cancelled
from foldstudio.models.names import MODEL_TITLES
from foldstudio.study.fitting.predictors import choose_predictors
from foldstudio.study.study import Study
from foldstudio.ui.dialogs.messages import tell
from foldstudio.ui.dialogs.predictors_dialog import PredictorsDialog
from foldstudio.ui.models.fitter import FITTING
from foldstudio.ui.models.notices import Notice, problem_notice
from foldstudio.ui.models.offers import Apply, Choose, Offer, Retry
from foldstudio.ui.models.session import Session
from foldstudio.ui.widgets.basics import button, column, paragraph, row
from foldstudio.ui.widgets.notice_view import NoticeView
from foldstudio.ui.worker import Worker

_INVITATION = "A linear model and boosted trees, fitted on these folds, give the score to beat."
_SLOT = "predictors"


class FitBar(QWidget):
    taken = Signal(object)

    def __init__(self, session: Session, worker: Worker) -> None:
        super().__init__()
        self._session, self._lane = session, worker.background("Reading the predictors")
        self._invitation, self.notice = QWidget(), NoticeView()
        row(
            button("Fit reference models", self._fit, "primary"),
            paragraph(_INVITATION, "muted"),
            on=self._invitation,
            spacing=12,
        )
        self.notice.taken.connect(self._take)
        column(self._invitation, self.notice, on=self, margins=(12, 6))

    def refresh(self) -> None:
        settings, notice = self._session.settings, self._notice()
        invites = bool(settings.outcome) and not settings.fit
        self._invitation.setVisible(invites)
        self.notice.show_notice(notice)
        self.setVisible(invites or notice is not None)

    def choose_predictors(self) -> None:
        if (study := self._session.study) is not None:
            self._lane.start(_SLOT, partial(_reasons, study), partial(self._list_predictors, study), self._refuse)

    def _notice(self) -> Notice | None:
        session, fitter = self._session, self._session.fitter
        no_models = Apply("Fit no models", {"fit": None})
        if not session.settings.fit or session.study is None or session.study.fits is not None:
            return None
        if fitter.question:
            return Notice("prompt", fitter.question, (Retry("Fit them"), no_models))
        if isinstance(fitter.problem, Cancelled):
            return Notice("info", "Fitting was cancelled.", (Retry("Fit again"), no_models))
        if fitter.problem:
            notice = problem_notice(fitter.problem)
            return Notice("error", notice.text, notice.offers or (Retry("Try again"), no_models))
        return Notice("working", f"{FITTING}… You can carry on working.", (Apply("Stop", {"fit": None}),))

    def _fit(self, changes: Mapping[str, object] | None = None) -> None:
        self._session.change({"fit": self._session.settings.fit or tuple(MODEL_TITLES), **(changes or {})})

    def _take(self, offer: Offer) -> None:
        match offer:
            case Retry():
                self._session.fitter.go_on()
            case Choose(setting="predictor"):
                self.choose_predictors()
            case _:
                self.taken.emit(offer)

    def _list_predictors(self, study: Study, reasons: Mapping[str, str]) -> None:
        if self._session.settings == study.settings:
            dialog = PredictorsDialog(self.window(), study.settings, study.table.names, reasons)
            dialog.chosen.connect(self._fit)
            dialog.open()

    def _refuse(self, error: BaseException) -> None:
        if not isinstance(error, Cancelled):
            tell(self.window(), problem_notice(error).text)


def _reasons(study: Study) -> dict[str, str]:
    """Return why each column that is no predictor is left out."""
    try:
        left_out = study.fits.left_out if study.fits else choose_predictors(study)[1]
    except InputError:
        # The present choice cannot be fitted, which is when the list is needed most.
        return dict.fromkeys(study.table.names, "")
    return {one.name: one.reason for one in left_out}
