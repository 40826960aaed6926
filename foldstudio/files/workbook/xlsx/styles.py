"""Gives label cells the style of their neighbours, without the neighbours' number format."""

import numpy as np

from foldstudio.base.arrays import Ints
from foldstudio.files.workbook.xlsx.markup import attribute, elements, with_attributes, with_children


class Styles:
    """This holds a workbook's cell styles, and adds those that the labels need."""

    def __init__(self, xml: str) -> None:
        self._xml = xml
        self._list = elements("cellXfs").search(xml)
        listed = (self._list["content"] or "") if self._list else ""
        self._styles = [style[0] for style in elements("xf").finditer(listed)]
        self._added: list[str] = []

    def plain(self, styles: Ints) -> Ints:
        """Returns each style's equivalent with the General number format. In a date format, fold 1
        would show as 1900.
        """
        distinct, places = np.unique(styles, return_inverse=True)
        return np.array([self._plain(style) for style in distinct.tolist()], np.int64)[places]

    def xml(self) -> str:
        if not (self._list and self._added):
            return self._xml
        return with_children(self._list, self._added, len(self._styles) + len(self._added))

    def _plain(self, style: int) -> int:
        if style >= len(self._styles):
            return 0
        if attribute(self._styles[style], "numFmtId") in ("", "0"):
            return style
        plain = with_attributes(self._styles[style], numFmtId=0, applyNumberFormat=1, quotePrefix=None)
        if plain not in self._added:
            self._added.append(plain)
        return len(self._styles) + self._added.index(plain)
