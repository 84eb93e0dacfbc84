"""Reads the environments that are statements or boxes: theorems, proofs, exercises and the like."""

import re
from collections.abc import Callable
from functools import lru_cache, partial

from mathgrep.documents.kinds import KIND_OF_NAME, KIND_OF_WORD, PassageKind, kind_of_title
from mathgrep.documents.readers.latex.cursor import TITLE, Cursor, Handlers, Scope
from mathgrep.documents.readers.latex.declarations import STATEMENT
from mathgrep.documents.readers.latex.options import first_of, options_in
from mathgrep.documents.readers.structure.drafts import DraftBlock
from mathgrep.documents.readers.structure.references import spelt_out

_BOXES = ("tcolorbox", "mdframed")
_TITLED_BOXES = ("block", "alertblock", "exampleblock")
_OTHER_NAMES = {
    "IEEEproof": "proof",
    **{f"solution{end}": "solution" for end in ("orbox", "orlines", "ordottedlines", "orgrid")},
}
_NAME_KEYS = ("title", "name", "subtitle", "note", "frametitle", "adjusted title")
_HAS_KEYS = re.compile(
    rf"(?:^|,)[\s%]*+(?:{'|'.join(_NAME_KEYS)}|label|number|ref|ID|points|print|difficulty|origin"
    r"|topic|tags|type|restate|store|continues|counter)\s*+="
)
_LENGTH = re.compile(r"\s*+(?:[\d.]++\s*+(?:in|cm|mm|pt|em|ex|\\\w++)|\\stretch.*+|\\fill)\s*+")
"""Matches the room for an answer, which is the option of a solution in the exam class."""
_POINTS = re.compile(r"\{[\d.+ ]{1,12}\}")
_INNER_ENVIRONMENT = re.compile(r"\\begin\s*+\{([^{}]*+)\}")
_PRINTED_WORD = re.compile(r"\\(?:begin|end|\w*counter|color|textcolor)\{\w*+\}|\\\w++|(\w++)")
_MOST_WRAPPERS = 4


class Statements:
    def __init__(self, cursor: Cursor, plain: Callable[[str], str]) -> None:
        self._cursor = cursor
        self._plain = lru_cache(None)(plain)
        self.handlers: Handlers = {STATEMENT: self._declared}

    def begin(self, name: str) -> bool:
        """Begins an environment that was not declared, if its name tells what it is."""
        source = self._cursor.source
        if name in _BOXES:
            self._box(name, options_in(source.option() or ""))
        elif name in _TITLED_BOXES:
            self._box(name, {"title": source.argument()})
        elif name == "abstract":
            self._open(name, "text", "Abstract")
        elif name.removesuffix("*") == "restatable":
            option, inner, _command = source.option(), source.argument(), source.argument()
            self._cursor.enter(Scope(name, partial(self._cursor.push, rf"\end{{{inner}}}")))
            self._cursor.push(rf"\begin{{{inner}}}", f"[{option}]" if option else "")
        elif word := _word_of(name):
            self.statement(name, word)
        else:
            return False
        return True

    def wrap(self, name: str, opening: str) -> None:
        """Begins one of the author's own environments, which prints its title itself."""
        if self._begins_a_statement(opening, _MOST_WRAPPERS):
            return
        word = _printed_word(opening) or _word_of(name)
        if word and (block := self._open(name, KIND_OF_WORD[word.lower()], None)):
            self._cursor.enter(Scope("@word", partial(setattr, block, "word", word)))

    def slogan(self) -> bool:
        """Reads a slogan, as the Stacks project has them, as the name of its statement."""
        cursor = self._cursor
        block = cursor.passages.block
        if not (block and block.word) or block.name or cursor.innermost(TITLE):
            return False
        self._name(cursor.source.until(r"\end{slogan}").rstrip().removesuffix("."))
        return True

    def statement(self, name: str, word: str) -> None:
        source = self._cursor.source
        kind = kind_of_title(word) or kind_of_title(_word_of(name) or "") or "text"
        title, options = source.option() or "", dict[str, str]()
        if "=" in title and _HAS_KEYS.search(title):
            options = options_in(title)
            title = first_of(options, _NAME_KEYS)
        elif kind == "solution" and _LENGTH.fullmatch(title):
            title = ""
        if kind == "exercise":
            source.take(_POINTS)
        if kind == "proof" and title:
            self._proof(name, title)
        elif block := self._open(name, kind, word or None):
            if label := options.get("label"):
                prefix = options.get("prefix")
                block.label = self._cursor.key(f"{prefix}:{label}" if prefix else label)
            block.number = self._plain(options["number"]) if options.get("number") else None
            self._name(title)

    def untitled(self, name: str, kind: PassageKind, title: str) -> None:
        """Begins a statement that prints no word before its title, if it has one."""
        if self._open(name, kind, None):
            self._name(title)

    def _declared(self) -> None:
        name, word = self._cursor.source.argument(), self._cursor.source.argument()
        self.statement(name, word if word.isalpha() else self._plain(word).rstrip(" .:"))

    def _proof(self, name: str, title: str) -> None:
        """A proof's option replaces the word "Proof", as in `[Solution]` or `[Proof of (2)]`."""
        word = title.strip(" .:")
        if word.lower() in KIND_OF_WORD:
            self._open(name, "solution" if kind_of_title(word) == "solution" else "proof", word)
        else:
            self.untitled(name, "proof", title)

    def _box(self, name: str, options: dict[str, str]) -> None:
        title = first_of(options, ("title", "frametitle", "adjusted title"))
        word = _printed_word(title)
        kind = KIND_OF_WORD[word.lower()] if word else "text"
        is_only_the_word = word == title.strip(" .:")
        if block := self._open(name, kind, word if is_only_the_word else None):
            block.label = self._cursor.key(options.get("label", "")) or None
            self._name("" if is_only_the_word else title)

    def _open(self, name: str, kind: PassageKind, word: str | None) -> DraftBlock | None:
        cursor, passages = self._cursor, self._cursor.passages
        if cursor.innermost(TITLE):
            return None
        passages.open(kind, word)
        block = passages.block
        assert block
        is_numbered = kind != "text" or word
        cursor.enter(
            Scope(name, passages.close, partial(self._label, block) if is_numbered else None)
        )
        return block

    def _label(self, block: DraftBlock, label: str) -> None:
        if block.label:
            self._cursor.passages.anchor(label)
        else:
            block.label = label

    def _name(self, title: str) -> None:
        if title.strip():
            cursor = self._cursor
            cursor.passages.begin_name(cursor.source.line())
            cursor.read_in(Scope(TITLE, cursor.passages.end_name), title.lstrip())

    def _begins_a_statement(self, opening: str, wrappers: int) -> bool:
        for name in _INNER_ENVIRONMENT.findall(opening)[:_MOST_WRAPPERS] if wrappers else ():
            macro = self._cursor.macros.known.get(rf"\begin{{{name}}}")
            if _word_of(name) or (macro and self._begins_a_statement(macro.body, wrappers - 1)):
                return True
            if name in _BOXES and "title" in opening and _printed_word(opening):
                return True
        return opening.startswith(STATEMENT)


@lru_cache(256)
def _word_of(name: str) -> str | None:
    """The word that an environment with a name such as `lem` or `mytheorem*` is likely to print."""
    name = name.removesuffix("*")
    name = _OTHER_NAMES.get(name, name).lower().removeprefix("my")
    kind = KIND_OF_NAME.get(name)
    return (
        spelt_out(name, kind).capitalize() if kind and kind not in ("heading", "caption") else None
    )


@lru_cache(256)
def _printed_word(tex: str) -> str | None:
    """The first word for a kind of statement in a piece of TeX, if it has a capital letter."""
    words = (word for word in _PRINTED_WORD.findall(tex) if word and not word[0].islower())
    return next((word for word in words if kind_of_title(word) not in (None, "caption")), None)
