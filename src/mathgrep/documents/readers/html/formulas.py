"""Finds the formula in an element, for each of the many ways that pages mark one up.

A finder returns the formulas that replace the whole element, or None if the element should be read
as ordinary content. A `Forms` with neither TeX nor MathML is a formula that cannot be recovered.
"""

import re
from collections.abc import Callable, Sequence
from copy import deepcopy
from itertools import accumulate, islice
from typing import NamedTuple

from lxml import etree

from mathgrep.documents.readers.addresses import tex_in_address
from mathgrep.documents.readers.delimiters import formulas_in
from mathgrep.documents.readers.html import drawn
from mathgrep.documents.readers.html.attributes import tex_in_attribute
from mathgrep.documents.readers.html.typeset import tex_of
from mathgrep.documents.readers.html.vocabulary import FORMULAS, PICTURES, Role
from mathgrep.documents.readers.markup import Element, name_of, text_of


class Forms(NamedTuple):
    """One formula, in the notations in which the document has it."""

    tex: str = ""
    """The TeX, after one newline for each line between the start of its element and itself."""
    mathml: str = ""
    display: bool = False


Found = Sequence[Forms] | None

_TEX_ENCODING = re.compile("tex(?!t)", re.IGNORECASE)
_TEX_NAMES = ("mathphrase", "tex-math")
_TEX_IMAGE = re.compile(r"(?<![a-z])(?:latex|tex|math|codecogs)(?![a-z])", re.IGNORECASE)
_MAX_FORMS = 8
"""How many children to examine in an element of alternatives: notations, pictures, a label."""
_MAX_PICTURE_DEPTH = 3
_MAX_PICTURE_NEIGHBOURS = 32
_IS_TEX = re.compile(r"\A\s*+\$|\\[a-zA-Z(\[]|[_^]\{")

_STYLED = re.compile(r"\{\\(?:display|text|script)style\b(.*)\}", re.DOTALL)
_CONVERTERS_ADDITIONS = re.compile(r"(\\[\\%])|%\n|\A\\displaystyle(?![a-zA-Z])")
_TIDIED_BREAK = re.compile(r"(?<!\\)% ")
_BRACE = re.compile(r"\\.|[{}]")
_BRACE_STEPS = {"{": 1, "}": -1}
_CDATA = re.compile(r"(?:% ?)?(?:<!\[CDATA\[|\]\]>)")
_UNREAD_ATTRIBUTES = ("alttext", "altimg", "class", "id", "style", "xref")
_UNREAD_MARKUP = re.compile(r"""\ xmlns(?::[\w.-]++)?="[^"]*+"|(?<=>)\ *+\n\s*+(?=<)""")
_ROOT_TAGS = re.compile(r"\A<[^>]*+>|</[^<]*+\Z")


def _mathml(math: Element) -> Found:
    return [forms_of(math)]


def _script(script: Element) -> Found:
    """Reads the `<script>` in which MathJax 2 keeps a formula's source."""
    kind, source = script.get("type", ""), _CDATA.sub("", script.text or "")
    if kind.startswith("math/tex"):
        return [Forms(source, display="mode=display" in kind)] if source.strip() else []
    if kind.startswith("math/mml"):
        return [Forms(mathml=source.strip())]
    return [Forms()] if kind.startswith("math/") else None


def _image(image: Element) -> Found:
    """Reads a picture of a formula, whose address or alt text has its TeX."""
    if tex := tex_in_address(image.get("src", "")) or tex_in_address(image.get("data-src", "")):
        return [Forms(tex)]
    if _TEX_IMAGE.search(image.get("class", "")) or _TEX_IMAGE.search(_service(image)):
        return _undelimited(image.get("alt", ""))
    return None


def _picture(picture: Element) -> Found:
    """Reads a picture that stands for a formula, which is lost unless the alt text is TeX."""
    holders = islice(picture.iterancestors(), _MAX_PICTURE_DEPTH)
    formula = next((holder for holder in holders if name_of(holder) in FORMULAS), None)
    if formula is None:
        return None
    within = list(islice(formula.iterdescendants(), _MAX_PICTURE_NEIGHBOURS))
    forms = [one for one in within if name_of(one) in ("math", *_TEX_NAMES, *PICTURES)]
    if picture not in forms[:1] or any(
        name_of(one) not in PICTURES and _has_content(one) for one in forms
    ):
        return None
    alt = "".join([text_of(one) for one in within if name_of(one) == "alt-text"][:1])
    return (_undelimited(alt) if _IS_TEX.search(alt) else None) or [Forms()]


def _has_content(element: Element) -> bool:
    return bool(len(element) or (element.text or "").strip())


def _attribute(element: Element) -> Found:
    return _undelimited(tex_in_attribute(element))


def _tex(element: Element) -> Found:
    tex = tex_of(element)
    return None if tex is None else _undelimited(tex)


def _rendered(container: Element) -> Found:
    following = None if (container.tail or "").strip() else container.getnext()
    if following is not None and name_of(following) == "script" and _script(following):
        return []
    for element in container.iter(etree.Element):
        if name_of(element) == "math":
            return _mathml(element)
    display = container.get("display") == "true"
    for element in container.iter(etree.Element):
        if mathml := element.get("data-mathml"):
            return [Forms("", mathml, display)]
        if tex := element.get("data-latex") or element.get("alt"):
            return [Forms(_as_written(tex), drawn.mathml_of(container), display)]
    return [Forms("", drawn.mathml_of(container), display)]


def _alternatives(element: Element) -> Found:
    children = {name_of(child): child for child in islice(element, _MAX_FORMS)}
    if "case" in children:  # An EPUB's switch, whose default is for readers without MathML.
        maths = [child for child in children["case"] if name_of(child) == "math"]
        return [forms_of(math) for math in maths] or None
    texs = [
        tex_of(child)
        for name, child in children.items()
        if name in _TEX_NAMES or _TEX_ENCODING.search(child.get("role", "") if name else "")
    ]
    written = _undelimited(next(filter(None, texs), ""))
    if "math" not in children:
        return written or (_tex(element) if name_of(element).endswith("formula") else None)
    return [forms_of(children["math"])._replace(tex=written[0].tex)] if written else None


def _row(row: Element) -> Found:
    """Rejoins a row of an aligned equation, which LaTeXML cuts into cells at each `&`."""
    cells = [forms_of(math) for math in row.iterfind("*/{*}math")]
    if len(cells) < 2:
        return None
    tex = " ".join(cell.tex for cell in cells) if all(cell.tex for cell in cells) else ""
    mathml = "".join(_ROOT_TAGS.sub("", cell.mathml) for cell in cells)
    return [Forms(tex, f"<math>{mathml}</math>")]


FINDERS: dict[Role, Callable[[Element], Found]] = {
    Role.MATHML: _mathml,
    Role.SCRIPT: _script,
    Role.IMAGE: _image,
    Role.PICTURE: _picture,
    Role.ATTRIBUTE: _attribute,
    Role.TEX: _tex,
    Role.RENDERED: _rendered,
    Role.FORMS: _alternatives,
    Role.ROW: _row,
}


def forms_of(math: Element) -> Forms:
    """Returns a `<math>` element's TeX, if it has any, and its MathML without what is not read."""
    tex, display = _as_written(_annotated_tex(math)), math.get("display") == "block"
    math = deepcopy(math)
    space = str(math.tag).removesuffix("math")
    unread = (f"{space}annotation", f"{space}annotation-xml", etree.Comment, etree.PI)
    etree.strip_elements(math, *unread, with_tail=False)
    if not len(math):  # A <math> with no children is wiki markup pasted into a page.
        return Forms(tex or text_of(math).strip(), "", display)
    etree.strip_attributes(math, *_UNREAD_ATTRIBUTES)
    mathml = _UNREAD_MARKUP.sub("", etree.tostring(math, encoding="unicode", with_tail=False))
    if prefix := f"{math.prefix}:" if math.prefix else space.rpartition("}")[2]:
        mathml = mathml.replace(f"<{prefix}", "<").replace(f"</{prefix}", "</")
    return Forms(tex, mathml, display)


def _annotated_tex(math: Element) -> str:
    for annotation in math.iterfind("*/*[@encoding]"):
        if _TEX_ENCODING.search(annotation.get("encoding", "")) and annotation.text:
            return annotation.text
    # Producers other than LaTeXML may put spoken words in `alttext`.
    alttext = math.get("alttext", "")
    return alttext if "ltx_Math" in math.get("class", "") or "\\" in alttext else ""


def _as_written(tex: str) -> str:
    """Removes the style commands that MediaWiki and LaTeXML add, and LaTeXML's line breaks."""
    tex = tex.strip()
    if "\n" not in tex:  # A tidied page has spaces for those line breaks.
        tex = _TIDIED_BREAK.sub("", tex)
    if (styled := _STYLED.fullmatch(tex)) and _is_one_group(styled[1]):
        tex = styled[1]
    return _CONVERTERS_ADDITIONS.sub(r"\1", tex).strip()


def _is_one_group(inside: str) -> bool:
    """Whether braces around this text pair with each other, unlike those of `{a}+{b}`."""
    steps = (_BRACE_STEPS.get(token, 0) for token in _BRACE.findall(inside))
    return min(accumulate(steps), default=0) >= 0


def _undelimited(text: str) -> Found:
    """Reads a text that is known to be a formula, whether or not it has delimiters."""
    # Some publishers wrap each formula in a whole LaTeX document.
    preamble, _, body = text.rpartition(r"\begin{document}")
    body = body.partition(r"\end{document}")[0]
    tex = body.strip()
    if not tex:
        return []
    is_delimited = tex.startswith(("$", r"\(", r"\["))
    spans = list(formulas_in(tex)) if is_delimited else []
    if len(spans) > 1:
        return None
    tex = spans[0].source if spans else _as_written(tex)
    breaks = preamble.count("\n") + body.count("\n", 0, max(0, body.find(tex)))
    return [Forms("\n" * breaks + tex, "", bool(spans) and spans[0].display)]


def _service(image: Element) -> str:
    """Returns an image's address up to its query string, or "" if it has no query string."""
    address, asks, _ = image.get("src", "").partition("?")
    return address if asks else ""
