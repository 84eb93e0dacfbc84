"""How soon a search with default options shows a formula, given its name.

The names are those in the "Key Equations" tables of OpenStax's University Physics. The book is
searched without those tables.
"""

import re
import unicodedata
from pathlib import Path

from lxml import etree
from needs import DEPTH, figures
from shared import arguments, indexed, print_table, scratch, unpack

import mathgrep

BOOK = "openstax-physics"
CNXML = "{http://cnx.rice.edu/cnxml}"
MATH = "{http://www.w3.org/1998/Math/MathML}math"
FEWEST_SYMBOLS = 5


def symbols(mathml: str) -> str:
    text = "".join(etree.fromstring(mathml, etree.HTMLParser()).itertext())
    return re.sub(r"[\s.,;\u200b\u2061-\u2064]", "", unicodedata.normalize("NFKC", text))


def symbols_of(formula: etree._Element) -> str:
    return symbols(etree.tostring(formula, encoding="unicode", with_tail=False))


def text_of(name: etree._Element) -> str:
    for line_break in name.iter(CNXML + "newline"):
        line_break.text = " "
    return " ".join("".join(name.itertext()).split())


def prepare(book: Path, copy: Path) -> dict[str, str]:
    """Copy the book without its tables. Return the symbols of each named formula that it states."""
    named, stated = {}, []
    for path in sorted(book.rglob("*.cnxml")):
        page = etree.parse(path)
        for section in page.findall(f".//{CNXML}section[@class='key-equations']"):
            for name, cell in (row for row in section.iter(CNXML + "row") if len(row) == 2):
                query = text_of(name)
                formulas = cell.findall(f".//{MATH}")
                if query and len(formulas) == 1 and name.find(f".//{MATH}") is None:
                    named.setdefault(query, symbols_of(formulas[0]))
            section.getparent().remove(section)
        stated += map(symbols_of, page.iter(MATH))
        target = copy / path.relative_to(book)
        target.parent.mkdir(parents=True, exist_ok=True)
        page.write(target, encoding="utf-8")
    text = "\n".join(stated)
    return {name: own for name, own in named.items() if len(own) >= FEWEST_SYMBOLS and own in text}


def reciprocal_rank(index: mathgrep.Index, name: str, wanted: str, **options) -> float:
    """A hit is right if the formula that it shows has the named one's symbols in a row."""
    hits = enumerate(index.search(name, k=DEPTH, **options), 1)
    return next((1 / at for at, hit in hits if hit.source and wanted in symbols(hit.source)), 0.0)


def main() -> None:
    parser = arguments(__doc__, index=True)
    parser.add_argument("--unpacked", type=Path, help="a folder that has the collections unpacked")
    parser.add_argument("--misses", action="store_true", help="list the names not in the first ten")
    options = parser.parse_args()
    with scratch() as folder:
        book = options.unpacked / BOOK if options.unpacked else unpack(options.data, BOOK, folder)
        home = options.index or folder
        topics = prepare(book, home / "book")
        with indexed([home / "book"], home / "index") as index:
            ranks = {name: reciprocal_rank(index, name, wanted) for name, wanted in topics.items()}
    print_table(["Names", "MRR@10", "In the first ten"], [figures(list(ranks.values()))])
    if options.misses:
        print_table(["Name"], ([name] for name, rank in ranks.items() if not rank))


if __name__ == "__main__":
    main()
