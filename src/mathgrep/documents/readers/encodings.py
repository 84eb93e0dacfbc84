"""Reads which encoding a file states. Nothing is guessed from its words."""

import codecs
import re
from collections.abc import Callable

from mathgrep.formula.notation.tables import pairs

Declaration = Callable[[bytes], str | None]
"""A function that returns the name of the encoding that a file of some format declares."""

STRAY_BYTES = "mathgrep-stray-bytes"
"""The error handler that reads a byte as Windows-1252 if the file's encoding has no use for it."""

_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    **dict.fromkeys((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    **dict.fromkeys((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
    # XML and JSON allow UTF-16 without a byte-order mark.
    **{first.encode(codec): codec for first in "<{" for codec in ("utf-16-le", "utf-16-be")},
}
_CODECS = pairs(
    """iso8859-1 cp1252 ansinew cp1252 applemac mac-roman macce mac-latin2 maccyr mac-cyrillic
    x-mac-cyrillic mac-cyrillic cp437de cp437 cp866av cp866 koi8-ru koi8-u windows-874 cp874
    iso8859-9 cp1254 gb2312 gb18030 gbk gb18030 gb gb18030 big5 cp950 bg5 cp950 shift_jis cp932
    x-sjis cp932 windows-31j cp932 euc_kr cp949 ks cp949 ascii utf-8"""
)
"""Maps the names that Python lacks to its codecs, and some encodings to their usual supersets."""
_ASCII_SAMPLE = rb"<a+b> \n \u0041"
_MARKUP_HEAD_BYTES = 1 << 14
_EDITOR_COMMENT = re.compile(rb"(?:.*+\n)??(?:%|\.\. ).{0,200}?\bcoding[:=][ \t]*+([\w-]++)")


def in_editor_comment(data: bytes) -> str | None:
    """Reads `-*- coding: koi8-r -*-` in a TeX or reStructuredText comment in the first lines."""
    comment = _EDITOR_COMMENT.match(data)
    return re.sub("-(?:unix|dos|mac)$", "", comment[1].decode()) if comment else None


def in_markup(data: bytes) -> str | None:
    """Reads an XML declaration, or HTML's `<meta charset>`."""
    from bs4.dammit import EncodingDetector

    head = re.sub(rb"(?s)<!--.*?(?:-->|\Z)", b"", data[:_MARKUP_HEAD_BYTES])
    return EncodingDetector.find_declared_encoding(head, is_html=True, search_entire_document=True)


def encoding_of(data: bytes, declared: Declaration) -> str:
    """Returns the codec that the byte-order mark names, or else the declared one, or UTF-8."""
    marked = (codec for mark, codec in _MARKS.items() if data.startswith(mark))
    return next(marked, None) or _codec(declared(data) or "utf-8")


def _codec(name: str) -> str:
    """The codec for a declared name. It is UTF-8 if that is unknown or incompatible with ASCII."""
    try:
        codec = codecs.lookup(_CODECS.get(name.lower(), name)).name
        keeps_ascii = _ASCII_SAMPLE.decode(codec, STRAY_BYTES) == _ASCII_SAMPLE.decode()
    except (LookupError, ValueError):
        return "utf-8"
    return _CODECS.get(codec, codec) if keeps_ascii else "utf-8"


def _stray_byte(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    if error.encoding.startswith(("utf-16", "utf-32")):
        return "\ufffd", error.end
    return error.object[error.start : error.start + 1].decode("cp1252", "replace"), error.start + 1


codecs.register_error(STRAY_BYTES, _stray_byte)
