"""The colours of folds. A fold's place or label always tells it apart too, so colours may recur."""

# These start from Okabe and Ito's hues, and are shifted until all ten stay apart under each kind of colour blindness,
# on a light and on a dark page. tests/charts/test_palette.py measures that.
_HUES = ("#2c6cb0", "#e69f00", "#009d5f", "#cc80bb", "#55adff", "#d55e00", "#7c6ee0", "#a3a03e", "#a73d62", "#8bd7c2")
NEUTRAL = "#8a929c"
TOO_MANY, TOO_FEW = "#e8590c", "#1c7ed6"
# More folds than this are seen as one shape, which many colours would only break up.
MOST_COLOURED = 20


def hue(place: int) -> str:
    return _HUES[place % len(_HUES)]


def fold_colour(place: int, count: int) -> str:
    """The colour of the fold at `place`, from 0, among `count` folds."""
    return hue(place if count <= MOST_COLOURED else 0)
