"""The one exception for anything that the user can put right."""

from collections.abc import Callable

from foldstudio.base.remedy import Remedy

OUT_OF_MEMORY = "The computer ran out of memory. Close other programs, or use a file with fewer rows or columns."


class InputError(ValueError):
    """Bad input or a senseless setting.

    `message` says what is wrong and where, in words that suit every front, so it names no option.
    A setting that would help goes in `remedies`.
    """

    def __init__(self, message: str, *remedies: Remedy) -> None:
        super().__init__(message, *remedies)
        self.message = message
        self.remedies = remedies

    def explained(self, spell: Callable[[Remedy], str]) -> str:
        return "\n".join([self.message, *(f"  {remedy.label}: {spell(remedy)}" for remedy in self.remedies)])

    def __str__(self) -> str:
        return self.explained(Remedy.as_keyword)
