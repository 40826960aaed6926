"""What each column holds, worked out only for the columns that the user looks at."""

from collections.abc import Callable, Iterable

from foldstudio.table.profile import ColumnProfile, profile_column
from foldstudio.table.table import Table
from foldstudio.ui.models.jobs import Jobs

_SLOT = "profile"


class Profiles:
    """This profiles columns on demand, one per job, so that making folds never waits long behind them."""

    def __init__(self, table: Table, jobs: Jobs) -> None:
        self.table, self._jobs = table, jobs
        self.known: dict[str, ColumnProfile] = {}

    def fetch(self, names: Iterable[str], arrived: Callable[[], None]) -> None:
        waiting = [name for name in names if name not in self.known and name in self.table.names]
        if not waiting:
            return

        def take(profile: ColumnProfile) -> None:
            self.known[waiting[0]] = profile
            self.fetch(waiting, arrived)
            arrived()

        self._jobs.start(_SLOT, lambda: profile_column(self.table, waiting[0]), take)

    def stop(self) -> None:
        self._jobs.drop(_SLOT)
