"""Gives every column a name that it can be chosen by."""

from collections import Counter
from collections.abc import Sequence


def unique_names(header: Sequence[str]) -> tuple[str, ...]:
    """Name a blank header cell "Column 3" and a repeated one "Age (2)". A name in the header keeps its column."""
    given = [" ".join(cell.split()) for cell in header]
    first_places = {name: place for place, name in reversed(list(enumerate(given))) if name}
    taken, repeats = set(first_places), Counter[str]()
    names = []
    for place, own in enumerate(given):
        name = stem = own or f"Column {place + 1}"
        while name in taken and first_places.get(name) != place:
            repeats[stem] += 1
            name = f"{stem} ({repeats[stem] + 1})"
        taken.add(name)
        names.append(name)
    return tuple(names)
