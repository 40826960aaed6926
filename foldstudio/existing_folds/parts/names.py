"""Decides which part each of several files holds, from the user's words or else from the files' names."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile
from pathlib import Path

import pyarrow as pa

from foldstudio.base.errors import InputError
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import listing, quoted
from foldstudio.engine.plan import TEST, TRAIN, VALIDATE
from foldstudio.existing_folds.labels import part_meant_by, read_labels, roles_of
from foldstudio.table.columns.headings import name_words

_FOLD = re.compile(r"(?<![a-z])(?:fold|cv)[\W_]*(\d{1,9})", re.IGNORECASE)
_NAME_THEM = Remedy("Name each one's part, in order, such as train,test", "parts")


def part_names(titles: Sequence[str], paths: Sequence[Path | None], given: str | Sequence[str] | None) -> list[str]:
    """Return a part for each table: those `given`, or else those that the paths settle. Otherwise ask for them."""
    if given is not None:
        names = [str(name).strip() for name in (given.split(",") if isinstance(given, str) else given)]
        check_names(names, len(titles))
        return names
    if not all(paths) or (found := names_from_paths([path for path in paths if path])) is None:
        shown = listing([quoted(title) for title in titles])
        raise InputError(f"The names of {shown} do not settle which is trained on and which is tested.", _NAME_THEM)
    return found


def check_names(names: Sequence[str], count: int) -> None:
    """Refuse names that do not give each of `count` tables a part, or that leave nothing to train on or to test."""
    if len(names) != count:
        raise InputError(f"The {count} tables need {count} names of parts, not {len(names)}.", _NAME_THEM)
    codes, labels = read_labels(pa.chunked_array([names], pa.string()))
    if (codes < 0).any() or any("," in name for name in names):
        raise InputError("Each part needs a name without a comma, such as train, test or fold 1.", _NAME_THEM)
    if len(labels) < 2 or set(labels) <= {VALIDATE, TEST}:
        raise InputError("An audit needs a part to train on, and another to validate or test on.", _NAME_THEM)


def names_from_paths(paths: Sequence[Path]) -> list[str] | None:
    """Return the parts that the files' names settle, or else their folders' names, or None."""
    return _settled([path.name for path in paths]) or _settled([path.absolute().parent.name for path in paths])


def _settled(texts: list[str]) -> list[str] | None:
    stems = [re.sub(r"(\.(?!tst$|test$|val$|dev$)[a-z]\w*)?(\.gz|\.zip)?$", "", one, flags=re.I) for one in texts]
    found = [_parts_in(words) for words in _without_shared_ends([name_words(stem) for stem in stems])]
    if any(len(parts) > 1 for parts in found):
        return None
    words = [next(iter(parts), "") for parts in found]
    named = [word for word in words if word]
    if len(set(named)) < len(named):
        return None
    roles = roles_of(named)
    unnamed = [stem for stem, word in zip(stems, words, strict=True) if not word]
    if TRAIN in roles.values():
        return None if unnamed else [roles[word] for word in words]
    folds = {stem: f"fold {int(match[1])}" for stem in unnamed if (match := _FOLD.search(stem))}
    if len(set(folds.values())) == len(unnamed) > 1 and set(roles.values()) <= {TEST}:
        return [TEST if word else folds[stem] for stem, word in zip(stems, words, strict=True)]
    return None


def _without_shared_ends(names: list[list[str]]) -> list[list[str]]:
    """Drop the words that all names start or end with, as in model_train and model_test."""

    def shared(lists: list[list[str]]) -> int:
        return len(list(takewhile(lambda words: len(set(words)) == 1, zip(*lists, strict=False))))

    start = shared(names)
    end = shared([words[start:][::-1] for words in names])
    return [words[start : len(words) - end] for words in names]


def _parts_in(words: list[str]) -> set[str]:
    runs = (*words, *map("".join, pairwise(words)), *("".join(words[at : at + 3]) for at in range(len(words))))
    return {part for run in runs if (part := part_meant_by(run))}
