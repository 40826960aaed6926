"""Names what a file is when it is not a table that can be read."""

import re

from foldstudio.files.file_format import Signature

_R_DATA = "an R data file"
_BY_START = {
    rb"%PDF-": "a PDF document",
    rb"RD[XAB][23]\n[XAB]\n|[XB]\n\0\0\0[\2\3]|A\n[23]\n[12]\d{5}\n(131840|197888)\n": _R_DATA,
    rb"\0\x01\0\0Standard (Jet|ACE)": "an Access database",
    rb"SQLite format 3\0": "an SQLite database",
    rb".{8}DUCK.\0": "a DuckDB database",
    rb"ARROW1\0|FEA1\0": "an Arrow or Feather file",
    rb"\x89HDF": "an HDF5 file",
    rb"\x93NUMPY": "a NumPy array",
    rb"MATLAB \d\.\d MAT-file": "a MATLAB file",
    rb"Obj\x01": "an Avro file",
    rb"\x80[\2-\5]": "a Python pickle",
    rb".{40}ASCII SPSS PORT FILE": "an SPSS portable file",
    rb"\x00{12}\xc2\xea\x81\x63": "a SAS catalogue of formats",
    rb"\*\*COMPRESSED\*\*": "a SAS file made by PROC CPORT",
    rb"7z\xbc\xaf|\(\xb5/\xfd|Rar!\x1a": "a compressed archive",
    rb".{257}ustar[\0 ][0 ][0\0]": "a TAR archive",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image",
    rb"\{\\rtf": "a rich text document",
    rb"(?i:mime-version:)": "a web archive",
    rb"<\?xml": "an XML document",
    rb'\{["\r\n]|\[(\{"|[\r\n])': "a JSON document",
}
_BY_MEMBER = {
    "word/document.xml": "a Word document",
    "ppt/presentation.xml": "a PowerPoint presentation",
    "index/document.iwa": "a Numbers, Pages or Keynote document",
}
# For files that are not text, and whose first bytes do not tell.
_BY_SUFFIX = {
    **dict.fromkeys((".rds", ".rda", ".rdata", ".fst", ".qs"), _R_DATA),
    **dict.fromkeys((".mdb", ".accdb"), "an Access database"),
    ".dbf": "a dBASE file",
    ".doc": "a Word document",
    ".jmp": "a JMP file",
    ".mtw": "a Minitab worksheet",
    ".orc": "an ORC file",
    ".ppt": "a PowerPoint presentation",
}


def other_content(signature: Signature) -> str | None:
    """Returns what a file is, such as "a PDF document", if it is known to be of a kind that is not read."""
    if signature.members is not None:
        return next((what for member, what in _BY_MEMBER.items() if member in signature.members), None)
    start = signature.first_bytes.removeprefix(b"\xef\xbb\xbf").lstrip()
    found = next((what for mark, what in _BY_START.items() if re.match(mark, start, re.DOTALL)), None)
    return found or (_BY_SUFFIX.get(signature.suffix) if b"\0" in start else None)
