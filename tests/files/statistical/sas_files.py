"""Builds a small .sas7bdat file, since no library in use writes one: 32-bit, little-endian, one page of each kind."""

import struct

import numpy as np

_PAGE = 4096
_ENCODINGS = {"utf-8": 20, "cp874": 51, "cp1250": 60, "cp1251": 61, "cp1252": 62, "cp1255": 65, "cp936": 126}
_MAGIC = bytes(12) + bytes.fromhex("c2ea8160b31411cfbd92080009c7318c181f1011")


def special_missing(letter):
    return bytes([0, 0, 0, 0, 0, 255 - ord(letter), 255, 255])


def write_sas7bdat(path, columns, formats=None, labels=None, encoding="utf-8"):
    """Takes lists by name. Each cell is a number, a text, which is cut at 8 bytes, or special_missing(letter)."""
    count, rows = len(columns), len(next(iter(columns.values())))
    texts = bytearray(b"\0" * 8 + b" " * 24)

    def place(text):
        text = text.encode(encoding)
        texts.extend(text.ljust(len(text) + -len(text) % 4))
        return struct.pack("<3H", 0, len(texts) - len(text) - -len(text) % 4, len(text))

    def listed(signature, body):
        return struct.pack("<iH6x", signature, len(body) + 8) + body + bytes(8)

    names = b"".join(place(name) + bytes(2) for name in columns)
    kinds = b"".join(
        struct.pack("<2I2xBx", 8 * at, 8, 2 if isinstance(cells[0], str) else 1)
        for at, cells in enumerate(columns.values())
    )
    shown = [
        b"\xfe\xfb\xff\xff"
        + bytes(30)
        + place((formats or {}).get(name, ""))
        + place((labels or {}).get(name, ""))
        + bytes(6)
        for name in columns
    ]
    parts = [
        struct.pack("<4s16x2I8xI", b"\xf7" * 4, 8 * count, rows, count).ljust(480, b"\0"),
        struct.pack("<4sI4x", b"\xf6" * 4, count),
        struct.pack("<iH", -3, len(texts) - 8) + texts[2:],
        listed(-1, names),
        listed(-4, kinds),
        *shown,
    ]
    page, end = bytearray(struct.pack("<16x3H", 0, len(parts), len(parts)).ljust(_PAGE, b"\0")), _PAGE
    for at, part in enumerate(parts):
        end -= len(part)
        page[end : end + len(part)] = part
        struct.pack_into("<2I", page, 24 + 12 * at, end, len(part))
    records = np.column_stack([_stored(cells, encoding) for cells in columns.values()])
    step = (_PAGE - 24) // (8 * count)
    blocks = (records[first : first + step] for first in range(0, rows, step))
    data = [(struct.pack("<16x2H4x", 256, len(block)) + block.tobytes()).ljust(_PAGE, b"\0") for block in blocks]
    head = bytearray(_MAGIC.ljust(1024, b"\0"))
    head[32:40], head[70], head[84:100] = b'"\0\0"\0\x01\x001', _ENCODINGS[encoding], b"SAS FILEDATA    "
    struct.pack_into("<3I", head, 196, 1024, _PAGE, 1 + len(data))
    head[216:224] = b"9.0401M0"
    # When it was made and changed, in seconds from 1960. On Windows, pyreadstat fails on a time before 1970.
    struct.pack_into("<2d", head, 164, 2e9, 2e9)
    path.write_bytes(b"".join([head, page, *data]))
    return path


def _stored(cells, encoding):
    if isinstance(cells[0], str):
        return np.array([cell.encode(encoding)[:8].ljust(8) for cell in cells]).view(np.uint64)
    return np.frombuffer(
        b"".join(one if isinstance(one, bytes) else struct.pack("<d", one) for one in cells), np.uint64
    )
