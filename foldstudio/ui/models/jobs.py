"""What the models ask of whoever runs their long work."""

from collections.abc import Callable
from typing import Protocol, TypeVar

T = TypeVar("T")


class Jobs(Protocol):
    def start(
        self,
        slot: str,
        work: Callable[[], T],
        done: Callable[[T], None],
        failed: Callable[[BaseException], None] | None = None,
    ) -> None:
        """Run `work` in the background, in place of the slot's last job, and call back on this thread."""

    def drop(self, slot: str) -> None:
        """Stop the slot's job. Neither of its callbacks is called."""
