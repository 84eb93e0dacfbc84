import pytest
from reading import packed

from mathgrep.documents.readers import decoding, epub
from mathgrep.runtime.errors import Error

BOOK = {
    "META-INF/container.xml": '<container><rootfile full-path="book/package.opf"/></container>',
    "book/package.opf": """<package><metadata><title>Rings</title></metadata><manifest>
        <item id="b" href="b%20c.xhtml"/><item id="a" href="../a.xhtml"/>
        <item id="unused" href="unused.xhtml"/></manifest>
        <spine><itemref idref="b"/><itemref idref="a"/><itemref idref="b"/></spine></package>""",
    "book/b c.xhtml": """<html xmlns="http://www.w3.org/1999/xhtml"><head><title>Ideals</title>
        </head><body><switch><case><math><mi>x</mi></math></case>
        <default>$x$</default></switch></body></html>""",
    "book/unused.xhtml": "<p>$z$</p>",
    "a.xhtml": "<p>$y$</p>",
}


@pytest.fixture
def read(write, tmp_path):
    return lambda data: epub.read(write("book.epub", data), tmp_path)


def test_each_page_of_the_spine_is_a_document(read):
    found = [
        (page.name, page.title, [(math.source, math.line) for _, math in page.formulas()])
        for page in read(packed(BOOK)).documents
    ]
    assert found == [
        ("a.xhtml", "Rings", [("y", 1)]),
        ("book/b c.xhtml", "Ideals", [("<math><mi>x</mi></math>", 2)]),
    ]


def test_names_are_utf8_even_without_the_flag_for_it(read):
    package = BOOK["book/package.opf"].replace("../a.xhtml", "../é.xhtml")
    data = packed(BOOK | {"book/package.opf": package, "@@.xhtml": "<p>$y$</p>"})
    reading = read(data.replace(b"@@.xhtml", "é.xhtml".encode()))
    assert [page.name for page in reading.documents] == ["book/b c.xhtml", "é.xhtml"]


def test_a_missing_page_is_reported_and_the_rest_read(read):
    reading = read(packed(BOOK | {"a.xhtml": None}))
    assert len(reading.documents) == 1
    assert reading.warnings == ["'a.xhtml': missing from the archive"]


def test_copy_protection_is_refused_but_not_hidden_fonts(read):
    def protecting(name):
        listing = f'<encryption><CipherReference URI="{name}"/></encryption>'
        return packed(BOOK | {"META-INF/encryption.xml": listing})

    assert len(read(protecting("font.otf")).documents) == 2
    with pytest.raises(Error, match="encrypted"):
        read(protecting("a.xhtml"))


def test_the_limit_is_on_all_members_together(read, monkeypatch):
    monkeypatch.setattr(decoding, "MAX_BYTES", max(map(len, BOOK.values())))
    with pytest.raises(Error, match="limit"):
        read(packed(BOOK))


def test_damage_anywhere_is_an_error_or_harmless(read):
    data = packed(BOOK)
    causes = set()
    for place in range(len(data)):
        try:
            read(data[:place] + bytes([data[place] ^ 0xFF]) + data[place + 1 :])
        except Error as problem:
            causes.add(str(problem).partition(":")[0])
    assert {"damaged", "encrypted"} <= causes
