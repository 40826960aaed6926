"""Edits a workbook's small XML parts as text, so that everything else in them stays as it was.

Parsing and writing XML again would rename namespace prefixes, which Excel refers to by name.
"""

import re
from xml.sax.saxutils import quoteattr

_ATTRIBUTES = r"""(?:\s+[^\s=>]+\s*=\s*(?:"[^"]*"|'[^']*'))*\s*"""


def elements(name: str) -> re.Pattern[str]:
    """Returns a pattern that matches a whole element of this name, with the groups prefix, start, content and end."""
    return re.compile(
        rf"(?P<start><(?P<prefix>[\w.-]+:|){name}{_ATTRIBUTES}(?P<empty>/)?>)"
        rf"(?(empty)|(?P<content>.*?)(?P<end></(?P=prefix){name}\s*>))",
        re.DOTALL,
    )


def attribute(element: str, name: str) -> str:
    """Returns the value of an attribute in the element's start tag, or "" if it has none."""
    found = _attribute(name).search(_start_tag(element))
    return found[1][1:-1] if found else ""


def with_attributes(element: str, **values: object) -> str:
    """Returns the element with these attributes set. A value of None removes the attribute."""
    tag = _start_tag(element)
    rest = element[len(tag) :]
    for name, value in values.items():
        spelled = "" if value is None else f" {name}={quoteattr(str(value))}"
        found = _attribute(name).search(tag)
        tag = tag[: found.start()] + spelled + tag[found.end() :] if found else tag + spelled
    return tag + rest


def with_children(parent: re.Match[str], children: list[str], count: int) -> str:
    """Returns the whole XML text with children appended to the matched element and its count updated."""
    start = with_attributes(parent["start"], count=count)
    text = parent.string
    return text[: parent.start()] + start + parent["content"] + "".join(children) + text[parent.start("end") :]


def _attribute(name: str) -> re.Pattern[str]:
    return re.compile(rf"""\s+{name}\s*=\s*("[^"]*"|'[^']*')""")


def _start_tag(element: str) -> str:
    """Returns the element's start tag without its closing bracket."""
    return str(re.findall(rf"^<[^\s/>]+{_ATTRIBUTES}", element)[0])
