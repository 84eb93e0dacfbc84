import pytest

from mathgrep.documents.readers import decoding
from mathgrep.documents.readers.decoding import chunks, decode
from mathgrep.documents.readers.encodings import in_markup


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(encoding):
    assert decode("“Möbius” – 5 €\r\né".encode(encoding)) == "“Möbius” – 5 €\né"


@pytest.mark.parametrize(("stray", "read"), [(b"\xe9", "é"), (b"\x81", "\ufffd"), (b"\xc3", "Ã")])
def test_a_stray_byte_spoils_only_itself(stray, read):
    assert decode("α≤β ".encode() + stray + "$γ$".encode()) == f"α≤β {read}$γ$"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('<?xml version="1.0" encoding="KOI8-R"?><p>Теорема</p>', "koi8-r"),
        ('<meta charset="ISO-2022-JP">定理', "iso2022-jp"),
        ('<meta charset="iso-8859-1">„Gauß“', "cp1252"),
        ('<meta http-equiv="Content-Type" content="text/html; charset=gb2312">鎔', "gbk"),
        (f"<script>{' ' * 9000}</script><meta charset=windows-1251>Теорема", "cp1251"),
        ('<!-- <meta charset="koi8-r"> --><p>é', "utf-8"),
        *((f'<meta charset="{name}">\\n é', "utf-8") for name in ("utf-16", "hex", "idna", "no")),
        ('<meta charset="unicode_escape">\\nu é', "utf-8"),
    ],
    ids=lambda value: ascii(value[-30:]),
)
def test_markup_declares_its_encoding(text, encoding):
    assert decode(text.encode(encoding), in_markup) == text


def test_a_declaration_that_a_text_only_quotes_is_not_its_own():
    text = 'Write `<meta charset="koi8-r">` or `# coding: koi8-r`, Möbius.'
    assert decode(text.encode()) == text


def test_an_editors_comment_declares_an_encoding():
    text = ".. -*- coding: koi8-r -*-\n\nТеорема"
    assert decode(text.encode("koi8-r")) == text


def test_a_declaration_holds_for_all_of_a_streamed_file(write, monkeypatch):
    monkeypatch.setattr(decoding, "_CHUNK_CHARACTERS", 10)
    text = '<?xml version="1.0" encoding="cp1251"?>\n' + "Теорема\n" * 9
    path = write("dump.xml", text.encode("cp1251"))
    assert "".join(lines for lines, _ in chunks(path, in_markup)) == text
