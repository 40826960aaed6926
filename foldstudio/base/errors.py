"""Defines the exception that is raised for anything that the user can put right."""

from collections.abc import Callable

from foldstudio.base.settings.remedy import Remedy

OUT_OF_MEMORY = "The computer ran out of memory. Close other programs, or use a file with fewer rows or columns."


class InputError(ValueError):
    """Reports bad input, or a setting that makes no sense for the data.

    `message` says what is wrong and where. It names no option, so that it suits the window, the command line and the
    API alike. A setting that would help goes in `remedies`.
    """

    def __init__(self, message: str, *remedies: Remedy) -> None:
        super().__init__(message, *remedies)
        self.message = message
        self.remedies = remedies

    def explained(self, spell: Callable[[Remedy], str]) -> str:
        """Return the message followed by a line for each remedy, which `spell` writes as an option or a keyword."""
        return "\n".join([self.message, *(f"  {remedy.label}: {spell(remedy)}" for remedy in self.remedies)])

    def __str__(self) -> str:
        return self.explained(Remedy.as_keyword)
