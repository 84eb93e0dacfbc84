"""What the markup of five books says of their labels and exercises, read without mathgrep."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lxml import etree


class Labelled(NamedTuple):
    """A statement or an equation that has a label."""

    label: str
    path: Path
    kind: str | None
    """It is None where the markup does not tell, as in a box with any title."""
    heading: str
    """The words of the nearest heading above it."""


class Exercise(NamedTuple):
    label: str
    path: Path
    instruction: str | None
    """The words of the paragraph above its group, without formulas."""
    solution: str | None


ENVIRONMENTS = {
    name: kind
    for kind, names in {
        "theorem": "theorem lemma proposition thm lem cor axiom",
        "definition": "definition defn",
        "example": "example eg egs",
        "exercise": "exercise ex",
        "remark": "remark remarks rmk",
        "proof": "proof",
        None: "situation notes",
    }.items()
    for name in names.split()
}
EQUATIONS = ("equation", "align", "alignat", "gather", "multline", "eqnarray", "narrowmultline")
LATEX = re.compile(
    r"\\(?P<edge>begin|end)\{(?P<environment>\w+)\*?\}|\\label\{(?P<label>[^{}#]+)\}"
    r"|\\(?:chapter|(?:sub)*section)\*?(?:\[[^]]*\])?\{(?P<heading>(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
    r"|\\section(?P<standing>Exercises|Notes)\b"  # hott has macros for these two headings.
)
NOT_WORDS = re.compile(r"\\texorpdfstring.*|\$[^$]*\$|\S*\\\S*|`[^`]*`", re.DOTALL)
MARKDOWN = re.compile(
    r"^```(?s:.*?)^```|^#+ (?P<heading>.*)|^\s*:eqlabel:`(?P<label>[^`]+)`", re.MULTILINE
)
CNXML = "{http://cnx.rice.edu/cnxml}"


def labelled(book: Path) -> Iterator[Labelled]:
    readers = {".tex": in_latex, ".md": in_markdown, ".cnxml": in_cnxml}
    for path in sorted(book.rglob("*")):
        if path.suffix in readers:
            yield from readers[path.suffix](path)


def in_latex(path: Path) -> Iterator[Labelled]:
    heading, around = "", []
    for found in LATEX.finditer(re.sub(r"(?<!\\)%.*", "", path.read_text("utf-8"))):
        if title := found["heading"] or found["standing"]:
            heading = NOT_WORDS.sub(" ", title)
        elif found["edge"] == "begin":
            around.append(found["environment"])
        elif found["edge"]:
            around = around[:-1]
        elif found["label"] and around and around[-1] in (*ENVIRONMENTS, *EQUATIONS):
            kinds = [ENVIRONMENTS[name] for name in around if name in ENVIRONMENTS]
            yield Labelled(found["label"], path, kinds[-1] if kinds else "text", heading)


def in_markdown(path: Path) -> Iterator[Labelled]:
    heading = ""
    for found in MARKDOWN.finditer(path.read_text("utf-8")):
        if found["heading"]:
            heading = NOT_WORDS.sub(" ", found["heading"])
        elif found["label"]:
            kind = "exercise" if heading.strip() == "Exercises" else "text"
            yield Labelled(found["label"], path, kind, heading)


def in_cnxml(path: Path) -> Iterator[Labelled]:
    root = etree.parse(path).getroot()
    names = ("equation", "example", "exercise", "definition", "note")
    for element in root.iter(*[CNXML + name for name in names]):
        is_untitled_note = name_of(element) == "note" and element.find(CNXML + "title") is None
        if element.get("id") and not is_untitled_note and not is_worked(element):
            sections = element.iterancestors(CNXML + "section", CNXML + "document")
            titles = (words_in(section.find(CNXML + "title")) for section in sections)
            heading = next(filter(str.strip, titles), "")
            yield Labelled(element.get("id"), path, kind_in_cnxml(element), heading)


def kind_in_cnxml(element: etree._Element) -> str | None:
    for holder in (element, *element.iterancestors()):
        name = name_of(holder)
        if name in ("note", "commentary", "table"):
            return None
        if name in ("solution", "example", "exercise", "definition") and not is_worked(holder):
            return name
        # The physics book opens the solution of an example with a paragraph's title.
        if holder.xpath(
            "parent::c:example and (. | preceding-sibling::*)/c:title[starts-with(., 'Solution')]",
            namespaces={"c": CNXML.strip("{}")},
        ):
            return "solution"
    return "text"


def exercises(book: Path) -> Iterator[Exercise]:
    for path in sorted(book.rglob("*.cnxml")):
        for element in etree.parse(path).iter(CNXML + "exercise"):
            if not is_worked(element):
                solution = element.find(CNXML + "solution")
                answer = None if solution is None else words_in(solution)
                yield Exercise(element.get("id"), path, instruction_of(element), answer)


def instruction_of(exercise: etree._Element) -> str | None:
    """The first paragraph of those that stand between the exercise's group and the one before."""
    instruction = None
    for before in exercise.itersiblings(etree.Element, preceding=True):
        name = name_of(before)
        if name in ("section", "example", "note") or (name == "exercise" and instruction):
            break
        if name == "para" and words_in(before).strip():
            instruction = words_in(before)
    return instruction


def is_worked(element: etree._Element) -> bool:
    """The algebra book wraps the problem and the solution of each example as an exercise."""
    return name_of(element) == "exercise" and name_of(element.getparent()) == "example"


def name_of(element: etree._Element) -> str:
    return etree.QName(element).localname


def words_in(element: etree._Element | None) -> str:
    if element is None:
        return ""
    return " ".join(element.xpath(".//text()[not(ancestor::*[local-name() = 'math'])]"))
