"""The line of the Scores tab that fits the reference models: its button, or how the fit is going."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from foldstudio.base.progress import Cancelled
from foldstudio.models.names import MODEL_TITLES
from foldstudio.study.study import Study
from foldstudio.ui.dialogs.messages import tell
from foldstudio.ui.dialogs.predictors_dialog import PredictorsDialog
from foldstudio.ui.models.columns.candidates import Candidates, candidates_of
from foldstudio.ui.models.fitter import FITTING, FITTING_LADDER, FitRequest
from foldstudio.ui.models.notices import Notice, problem_notice
from foldstudio.ui.models.offers import Act, Action, Apply, Offer, offers_for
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
        self._listed_for: object = None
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
        self._follow_request()
        settings, notice = self._session.settings, self._notice()
        invites = bool(settings.outcome) and not settings.fit
        self._invitation.setVisible(invites)
        self.notice.show_notice(notice)
        self.setVisible(invites or notice is not None)

    def _notice(self) -> Notice | None:
        session, fitter = self._session, self._session.fitter
        no_models = Apply("Fit no models", {"fit": None})
        if not session.settings.fit or session.study is None:
            return None
        if session.study.fits is not None:
            return self._ladder_notice(session.study)
        if fitter.question:
            return Notice("prompt", fitter.question, (Act("Fit them", Action.RETRY), no_models))
        if isinstance(fitter.problem, Cancelled):
            return Notice("info", "Fitting was cancelled.", (Act("Fit again", Action.RETRY), no_models))
        if fitter.problem:
            notice = problem_notice(fitter.problem)
            return Notice("error", notice.text, notice.offers or (Act("Try again", Action.RETRY), no_models))
        return Notice("working", f"{FITTING}… You can carry on working.", (Apply("Stop", {"fit": None}),))

    def _ladder_notice(self, study: Study) -> Notice | None:
        problem = self._session.fitter.problem
        if not study.awaits_ladder:
            # The findings may be folded away, so the offer stands above the ladder as well.
            findings = self._session.review.findings if self._session.review and not self._session.unsettled else ()
            halved = (one for one in findings if one.code == "gain-halved")
            offers = tuple(offer for one in halved for offer in offers_for(one.remedies))
            return Notice("info", "To score the harder case, change the plan.", offers) if offers else None
        if problem is None:
            return Notice("working", f"{FITTING_LADDER}, to show what else the model could be asked to predict…")
        why = "Fitting the ladder was cancelled." if isinstance(problem, Cancelled) else problem_notice(problem).text
        return Notice("info", why, (Act("Fit the ladder", Action.RETRY),))

    def _fit(self) -> None:
        self._session.request({"fit": tuple(MODEL_TITLES)})

    def _take(self, offer: Offer) -> None:
        if isinstance(offer, Act):
            self._session.fitter.go_on()
        else:
            self.taken.emit(offer)

    def _follow_request(self) -> None:
        """List the predictors for a fit that waits for them, as soon as there are folds."""
        session = self._session
        if not session.settings.outcome:
            session.fit_request = None
        study, request = session.study, session.fit_request
        if study is None or request is None:
            self._lane.drop(_SLOT)
        elif (study, request) != self._listed_for:
            self._lane.start(_SLOT, partial(candidates_of, study), partial(self._ask, request), self._refuse)
        self._listed_for = (study, request)

    def _ask(self, request: FitRequest, candidates: Candidates) -> None:
        self._session.fit_request = None
        dialog = PredictorsDialog(self.window(), candidates, request.ticking)
        dialog.chosen.connect(lambda changes: self._session.change({"fit": request.models, **changes}))
        dialog.open()

    def _refuse(self, error: BaseException) -> None:
        self._session.fit_request = None
        if not isinstance(error, Cancelled):
            tell(self.window(), problem_notice(error).text)
