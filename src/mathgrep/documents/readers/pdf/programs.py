"""Reads the names of the glyphs from an embedded font program, in Type 1 or compact (CFF) format.

The names tell what a glyph is when the PDF gives no Unicode for it, even if the font was renamed.
"""

import re
import struct
from itertools import pairwise

_TYPE_1_ENTRY = re.compile(rb"dup (\d{1,3}) ?/([\w.]+) put")
_TYPE_1_HEADER = 20_000
_CHARSET, _ENCODING, _CHARSTRINGS = 15, 16, 17
_STANDARD_STRINGS = 391
_ASCII_STRINGS = range(1, 96)
_MINUS_STRING = 166


def is_type_1(program: bytes) -> bool:
    return program.startswith((b"%!", b"\x80\x01"))


def glyph_names(program: bytes) -> dict[int, str]:
    """Maps codes to names by the program's own encoding. An ASCII character may be its own name."""
    if is_type_1(program):
        entries = _TYPE_1_ENTRY.findall(program, 0, _TYPE_1_HEADER)
        return {int(code): name.decode() for code, name in entries}
    try:
        return _compact_names(program) if program.startswith(b"\x01\x00") else {}
    except (IndexError, KeyError, struct.error):
        return {}


def _compact_names(program: bytes) -> dict[int, str]:
    _, position = _index(program, program[2])
    dictionaries, position = _index(program, position)
    strings, _ = _index(program, position)
    offsets = _dictionary(dictionaries[0])
    if offsets.get(_ENCODING, 0) < 2 or offsets.get(_CHARSET, 0) < 3:  # These are predefined.
        return {}
    (count,) = struct.unpack_from(">H", program, offsets[_CHARSTRINGS])
    codes, names = _codes(program, offsets[_ENCODING]), {}
    for code, string in zip(codes, _charset(program, offsets[_CHARSET], count - 1), strict=False):
        if string >= _STANDARD_STRINGS:
            names[code] = strings[string - _STANDARD_STRINGS].decode("latin-1")
        elif string in _ASCII_STRINGS:
            names[code] = chr(string + 31)
        elif string == _MINUS_STRING:
            names[code] = "minus"
    return names


def _index(program: bytes, position: int) -> tuple[list[bytes], int]:
    """Returns the items of an INDEX structure, and where it ends."""
    (count,) = struct.unpack_from(">H", program, position)
    if not count:
        return [], position + 2
    width, first = program[position + 2], position + 3
    base = first + (count + 1) * width - 1
    starts = [first + i * width for i in range(count + 1)]
    ends = [base + int.from_bytes(program[at : at + width]) for at in starts]
    if ends != sorted(ends) or ends[-1] > len(program):
        raise IndexError
    return [program[start:end] for start, end in pairwise(ends)], ends[-1]


def _dictionary(data: bytes) -> dict[int, int]:
    """Maps each operator of a DICT structure to its last integer operand."""
    found, operand, at = {}, 0, 0
    while at < len(data):
        byte, at = data[at], at + 1
        if byte <= 21:
            found[byte], at = operand, at + (byte == 12)
        elif byte in (28, 29):
            end = at + (2 if byte == 28 else 4)
            operand, at = int.from_bytes(data[at:end]), end
        elif byte == 30:  # A real number ends with the nibble 15.
            while data[at] & 15 != 15:
                at += 1
            at += 1
        elif byte <= 246:
            operand = byte - 139
        else:
            operand, at = (byte - 247) * 256 + data[at] + 108, at + 1
    return found


def _codes(program: bytes, position: int) -> list[int]:
    has_ranges, count, start = program[position] & 1, program[position + 1], position + 2
    if not has_ranges:
        return list(program[start : start + count])
    ranges = struct.iter_unpack("BB", program[start : start + 2 * count])
    return [code for first, more in ranges for code in range(first, first + more + 1)]


def _charset(program: bytes, position: int, count: int) -> list[int]:
    entry = struct.Struct((">H", ">HB", ">HH")[program[position]])
    strings: list[int] = []
    position += 1
    while len(strings) < min(count, 256):
        first, *more = entry.unpack_from(program, position)
        strings += range(first, first + sum(more) + 1)
        position += entry.size
    return strings
