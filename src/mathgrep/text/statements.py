"""The traits that tell a passage or a formula that states something from one that mentions it."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice

from mathgrep.documents.document import Document, Math, Passage
from mathgrep.documents.kinds import kind_of_title
from mathgrep.formula import Formula, Kind
from mathgrep.formula.tree import CLOSE
from mathgrep.runtime.regexes import regex
from mathgrep.text.context import ParsedMath

Traits = dict[str, float]

_kind_of_title = lru_cache(64)(kind_of_title)
_CHAIN = b"relations"
_RELATIONS = (*(sign.encode() for sign in "=≡≈≃≅∼≜≝≔∝<>≤≥←"), _CHAIN)
_SHORTEST_STATEMENT = 12
"""In bytes of code. This leaves out conditions such as `x=0` and `n>1`."""
_NODE = re.compile(rb"[\0-\x1f][^\0-\x1f]*")
"""In a code, this matches a node with its label, or the end of a branch."""
_LONGEST_SUBJECT = 14
_TEXT = re.compile(rb"[\x03\x04]([^\0-\x1f]{3,})")
_STATING = regex(r"\b(?:defin|called|known as|given by|states|general)")
_DERIVING = regex(r"\b(?:[Ss]ubstitut|becomes|[Ss]uppose|[Cc]onsider|example|[Ss]olving)")


def subject(formula: Formula) -> bytes | None:
    """The code of a relation's left side, if that is short, and neither a number nor a sum."""
    if not _is_relation(formula):
        return None
    signs = 1 + formula.code.startswith(_CHAIN, 1)
    nodes, depth = [], 0
    for node in islice(_NODE.finditer(formula.code), signs, signs + _LONGEST_SUBJECT):
        nodes.append(node[0])
        depth += (node[0][0] >= Kind.FIXED) - (node[0][0] == CLOSE)
        if not depth:
            return None if nodes[0][0] == Kind.NUMBER or nodes[0][1:] == b"+" else b"".join(nodes)
    return None


def words_in(formula: Formula) -> str:
    """The words that are written within a formula, as in a subscript."""
    return b" ".join(_TEXT.findall(formula.code)).decode()


def is_statement(math: Math, formula: Formula) -> bool:
    """Whether a formula is displayed, or else is a relation of some length."""
    return math.display or (len(formula.code) >= _SHORTEST_STATEMENT and _is_relation(formula))


def _is_relation(formula: Formula) -> bool:
    return formula.code.startswith(_RELATIONS, 1)


def _is_numeric(formula: Formula) -> bool:
    """Whether it has the decimals of a calculation, or numbers and no variables."""
    code = formula.code
    return b"." in code or (Kind.NUMBER in code and Kind.VARIABLE not in code)


def formula_traits(math: Math, formula: Formula) -> Traits:
    return {
        "display": math.display,
        "statement": is_statement(math, formula),
        "relation": _is_relation(formula),
        "numeric": _is_numeric(formula),
        "solved": subject(formula) is not None,
    }


def passage_traits(document: Document, formulas: Sequence[ParsedMath]) -> Iterator[Traits]:
    passages = document.passages
    statements: dict[int, list[tuple[Math, Formula]]] = {}
    for written, index, formula, _ in formulas:
        if is_statement(written, formula):
            statements.setdefault(index, []).append((written, formula))
    times = Counter([one.formula.code for one in formulas])
    targets = {span.target for one in passages for span in one.spans if span.target}
    for index, passage in enumerate(passages):
        own = statements.get(index, ())
        general = [one for one, formula in own if not _is_numeric(formula)]
        text = " ".join([part for part in passage.parts if isinstance(part, str)])
        # A theorem, or a definition with a formula, counts as a statement even with no display.
        is_set_apart = passage.kind == "theorem" or (
            passage.kind == "definition" and bool(passage.formulas)
        )
        yield {
            "proof" if _is_about_proof(document, passage) else passage.kind: 1,
            "states": bool(general) or is_set_apart,
            "displays": is_set_apart or any(one.display for one in general),
            "calculates": len(general) < len(own),
            "solved": any(subject(formula) for _, formula in own),
            "restated": any(times[formula.code] > 1 for _, formula in own),
            "cited": any(one.label in targets for one in general),
            "many": math.log(len(own) or 1),
            "stating": bool(own and _STATING.search(text)),
            "deriving": bool(own and _DERIVING.search(text)),
            "named": any(block.name for block in passage.blocks),
            "defines": any(span.role == "term" for span in passage.spans),
            "listed": passage.item is not None,
            "length": math.log1p(min(len(text), 5000) / 300),
        }


def _is_about_proof(document: Document, passage: Passage) -> bool:
    """Whether it is plain text under a title or a heading such as "Proof of the main theorem"."""
    titles = document.title or "", *passage.section[-1:]
    return passage.kind == "text" and "proof" in map(_kind_of_title, titles)


def weighted(traits: Mapping[str, float], weights: Mapping[str, float]) -> float:
    return sum([weights.get(name, 0) * value for name, value in traits.items()])
