"""The colours of folds. A fold's place or label always tells it apart too, so colours may recur."""

# Okabe and Ito's colour-blind-safe hues, with an indigo and an olive in place of their black and yellow,
# which are lost on a dark and on a light page, and a wine and a mint so that ten folds each have their own.
_HUES = ("#2b7fbf", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#7f74c9", "#a3a33a", "#a83a5c", "#7fd6c2")
NEUTRAL = "#8a929c"
TOO_MANY, TOO_FEW = "#e8590c", "#1c7ed6"
# More folds than this are seen as one shape, which many colours would only break up.
MOST_COLOURED = 20


def hue(place: int) -> str:
    return _HUES[place % len(_HUES)]


def fold_colour(place: int, count: int) -> str:
    """The colour of the fold at `place`, from 0, among `count` folds."""
    return hue(place if count <= MOST_COLOURED else 0)
