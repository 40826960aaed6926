"""Names the kinds of column, and reads the setting that gives a column its kind as the text COLUMN=KIND."""

from collections.abc import Iterable
from typing import Literal, TypeAlias, cast, get_args

from foldstudio.base.words import listing

Kind: TypeAlias = Literal["number", "category", "date", "text", "id"]
KINDS: tuple[Kind, ...] = get_args(Kind)


def kind_choice(value: object) -> str:
    """Parse one choice. The last = parts the two, since a column's name may hold one."""
    name, _, kind = str(value).rpartition("=")
    if not name or kind.strip().lower() not in KINDS:
        raise ValueError(f"a column and its kind ({listing(KINDS, last='or')}), as in Territory=category")
    return f"{name}={kind.strip().lower()}"


def kinds_chosen(choices: Iterable[str]) -> list[tuple[str, Kind]]:
    """Return the column's name and the kind of each choice."""
    return [(name, cast(Kind, kind)) for name, _, kind in (choice.rpartition("=") for choice in choices)]
