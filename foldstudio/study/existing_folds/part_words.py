"""The words that people use for a plan's parts, its folds and its repeats."""

import re
from collections.abc import Iterable

from foldstudio.engine.plan import TEST, TRAIN, VALIDATE
from foldstudio.table.ids.nouns import name_words

_DEV = "dev"
# Each part with its synonyms, in the order in which a model meets them.
_PARTS = {
    TRAIN: "train training trn modelling modeling model build fit fitting learn learning analysis estimation "
    "derivation development insample entwicklung apprentissage entrenamiento treino treinamento",
    _DEV: "dev",
    "tune": "tune tuning",
    VALIDATE: "validate validation valid val assessment assess validierung validacion validación validação",
    "eval": "eval evaluation",
    TEST: "test testing tst prueba teste",
    "holdout": "holdout heldout outofsample oos",
    "oot": "oot outoftime",
}
_PART_OF = {word: part for part, words in _PARTS.items() for word in words.split()}
_FINAL = (TEST, "holdout", "oot")
_FILLERS = frozenset({"set", "sample", "data", "cohort", "part", "is", "in", "flag"})

REPEAT_WORDS = ("repetition", "repeats", "repeat", "rep", "iteration", "iter", "run", "seed")
REPEAT_LABEL = re.compile(rf"(?:{'|'.join(REPEAT_WORDS)}|r)[\W_]*(\d{{1,9}})", re.IGNORECASE)
FOLD_LABEL = re.compile(r"(?:fold|split|cv|f)[\W_]*\d+", re.IGNORECASE)
_FOLD_IN_REPEAT = (
    re.compile(rf"(?P<fold>{FOLD_LABEL.pattern})[\W_]*(?P<repeat>{REPEAT_LABEL.pattern})", re.IGNORECASE),
    re.compile(rf"(?P<repeat>{REPEAT_LABEL.pattern})[\W_]*(?P<fold>{FOLD_LABEL.pattern})", re.IGNORECASE),
)


def part_named(text: str) -> str | None:
    """The part that a text such as "Hold-out", "Training set", "1_Training" or "is_test" names."""
    if re.search(r"\d", re.sub(r"^\d[\W_]+", "", text)):
        return None
    words = name_words(text)
    return _PART_OF.get("".join(words)) or _PART_OF.get("".join(word for word in words if word not in _FILLERS))


def roles_of(labels: Iterable[str]) -> dict[str, str]:
    """Train, validate or test, for each of one column's labels that names a part.

    The company decides: "dev" trains where nothing else does, and of "test" and "holdout" the first validates.
    """
    parts = {label: part_named(label) for label in labels}
    if sum(part is None for part in parts.values()) > 1:
        # Among the names of folds, such as sites, a word like "Build" is one more name.
        parts = {one: part for one, part in parts.items() if part in _FINAL or one.casefold().startswith(TRAIN)}
        return {label: TRAIN if part == TRAIN else TEST for label, part in parts.items() if part}
    present = [part for part in _PARTS if part in parts.values()]
    roles = {part: TRAIN if part == TRAIN else TEST if part in _FINAL else VALIDATE for part in present}
    if len(present) > 1 and present[0] in (TRAIN, _DEV) and all(parts.values()):
        roles[present[0]] = TRAIN
        if len(present) > 2:
            roles |= {present[1]: VALIDATE, **dict.fromkeys(present[2:], TEST)}
    return {label: roles[part] for label, part in parts.items() if part}


def fold_and_repeat(label: str) -> tuple[str, str] | None:
    """The two halves of a label such as caret's "Fold1.Rep2"."""
    found = next(filter(None, (pattern.fullmatch(label) for pattern in _FOLD_IN_REPEAT)), None)
    return (found["fold"], found["repeat"]) if found else None
