"""Takes the digital signatures out of a workbook's copy, since Excel would report them as broken.

The signature of its macros covers only the macros, so that one stays.
"""

from zipfile import ZipFile

from foldstudio.files.workbook.parts import links_part, relationships, stored_names
from foldstudio.files.workbook.xlsx.markup import attribute, elements


def without_signatures(archive: ZipFile) -> tuple[set[str], dict[str, str]]:
    """Returns the parts to leave out, and the new XML of the parts that list them."""
    origins = [link.target for link in relationships(archive, "") if link.kind == "origin"]
    if not origins:
        return set(), {}
    signatures = [link.target for origin in origins for link in relationships(archive, origin)]
    certificates = [link.target for signature in signatures for link in relationships(archive, signature)]
    stored, parts = stored_names(archive), [*origins, *signatures, *certificates]
    dropped = {*parts, *(stored[links_part(part)] for part in parts if links_part(part) in stored)}
    links, types = stored[links_part("")], stored["[content_types].xml"]
    return dropped, {
        links: elements("Relationship").sub(
            lambda link: "" if attribute(link[0], "Type").endswith("/origin") else link[0], archive.read(links).decode()
        ),
        types: elements("Override").sub(
            lambda one: "" if stored.get(attribute(one[0], "PartName")[1:].lower()) in dropped else one[0],
            archive.read(types).decode(),
        ),
    }
