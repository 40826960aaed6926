"""A report as plain text, to read in a snapshot or to search."""

from foldstudio.report.build import build_document
from foldstudio.report.document import Callout, Code, Facts, Paragraph, Signatures, TableBlock


def report_text(study, show_ids=False, appendix=True):
    document = build_document(study, show_ids, appendix=appendix)
    parts = [f"# {document.title}", *map(_text, document.opening)]
    for section in document.sections:
        parts += [f"## {section.title}", *map(_text, section.blocks)]
    return "\n\n".join([*parts, document.footer]) + "\n"


def _text(block):
    match block:
        case Paragraph():
            return f"{block.lead} {block.text}".strip()
        case Callout():
            return f"[{block.heading}] {block.text}"
        case Facts():
            return "\n".join(f"{name}: {text}" for name, text in block.pairs)
        case TableBlock() | Signatures():
            return "\n".join(" | ".join(row).rstrip() for row in (block.header, *block.rows))
        case Code():
            return f"{block.title}:\n{block.text}"
