"""Tells which text a page's styles hide. An element's own style is obeyed; a style sheet is only warned of."""

import re
from collections.abc import Iterator, Mapping

from foldstudio.base.findings import Finding
from foldstudio.files.markup.sheet import Sheet

_HIDING = re.compile(
    r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|mso-hide\s*:\s*all|color\s*:\s*transparent"
    r"|(?:font-size|opacity)\s*:\s*0(?:\.0*+)?+(?![\d.])|clip\s*:\s*rect\([01]\D|(?:left|text-indent)\s*:\s*-\d{4})"
)
# An element within a hidden one can set these again, and so be shown.
_INHERITED = ("visibility", "font-size", "color")
_UNSEEN_TAGS = frozenset(("script", "style", "template", "title", "desc", "datalist", "rp"))
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
# Such as [aria-hidden] and :first-child, but not ::before, which is no part of a cell's text.
_CONDITION = re.compile(r"\[[^\[\]]*\]|:(?!:|before|after)[\w-]+(?:\([^()]*\))?")


def hidden_by(tag: str, attributes: Mapping[str, str], around: str) -> str:
    """Returns the tag or property that hides an element's text, or "". `around` is the same for its parent."""
    style = attributes.get("style", "").lower()
    if tag in _UNSEEN_TAGS or "hidden" in attributes:
        return tag
    if around and not (around in _INHERITED and around in style):
        return around
    found = _HIDING.search(style)
    return found[0].partition(":")[0].strip() if found else ""


def names_of(tag: str, attributes: Mapping[str, str]) -> list[str]:
    """Returns the names by which a selector can pick an element: its tag, its .classes and its #id."""
    classes, ids = (attributes.get(name, "").split() for name in ("class", "id"))
    return [tag, *(f".{one}" for one in classes), *(f"#{one}" for one in ids)]


def style_findings(sheet: Sheet, style: str, links_style: bool) -> tuple[Finding, ...]:
    """Warns if a rule of the page may hide text that was read, or if rules elsewhere could hide a part of a cell."""
    rows = [sheet.styled_rows[name] for name in _hidden_names(style) if name in sheet.styled_rows]
    if sheet.partly_styled_row and (links_style or "@import" in style):
        rows.append(sheet.partly_styled_row)
    if not rows:
        return ()
    message = (
        f"A style sheet may hide text within cells, first on row {min(rows)}. All of that text was read. Compare the "
        "row with the page in a browser. If they differ, copy the table from there into a spreadsheet."
    )
    return (Finding("hidden-text", "warning", message),)


def _hidden_names(style: str) -> Iterator[str]:
    """Yields the last name in each selector of a rule that hides, whatever its other conditions."""
    for rule in _COMMENT.sub("", style).split("}"):
        selectors, _, declarations = rule.rpartition("{")
        if _HIDING.search(declarations.lower()):
            for selector in _CONDITION.sub("", selectors.rpartition("{")[2]).split(","):
                yield from re.findall(r"[.#]?[\w-]+", selector)[-1:]
