"""Expands common templates from a table, since their real definitions are programs."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from mathgrep.documents.document import Math
from mathgrep.documents.readers.parts import Label
from mathgrep.documents.readers.structure.drafts import Edge
from mathgrep.documents.readers.wikitext.formulas import TAGS, tagged, typeset
from mathgrep.documents.readers.wikitext.marks import (
    CODE,
    GAP,
    MARK,
    STASHED,
    Aside,
    Box,
    Stash,
    line_breaks,
    unescaped,
)


def _each(names: str, value: str) -> dict[str, str]:
    return dict.fromkeys(names.split(", "), value)


_PATTERNS = {
    "=": "&#61;",
    **_each("!, pipe", "&#124;"),
    "!!": "&#124;&#124;",
    "(": "&#123;",
    ")": "&#125;",
    "!(": "&#91;",
    ")!": "&#93;",
    **_each("', prime", "{1}′"),
    **_each("nbsp, sp, space, spaces, thinsp, hair space, hsp", " "),
    **_each("ndash, snd, spaced ndash", " – "),
    "mdash": "—",
    "pi": "π",
    "tau": "τ",
    "phi": "ϕ",
    "varphi": "φ",
    "epsilon": "ε",
    "theta": "θ",
    "sigma": "σ",
    "lambda": "λ",
    "mu": "μ",
    "ell": "ℓ",
    "times": "×",
    "minus": "−",
    "langle": "⟨",
    "rangle": "⟩",
    "eqm": "⇌",
    **_each("abs, mabs", "&#124;{1}&#124;"),
    "norm": "‖{1}‖",
    "floor": "⌊{1}⌋",
    "ceil": "⌈{1}⌉",
    **_each("mset, brace", "&#123;{1}&#125;"),
    **_each("angbr, angle bracket", "⟨{1}⟩"),
    "bra": "⟨{1}&#124;",
    "ket": "&#124;{1}⟩",
    "bra-ket": "⟨{1}&#124;{2}⟩",
    "closed-closed": "&#91;{1}&#93;",
    "closed-open": "&#91;{1})",
    "open-closed": "({1}&#93;",
    "open-open": "({1})",
    "sub": "<sub>{1}</sub>",
    **_each("sup, isup", "<sup>{1}</sup>"),
    "su": "<sub>{b}</sub><sup>{p}</sup>",
    **_each("sqrt, radic, radical", "<sqrt><index>{2}</index>√{1}</sqrt>"),
    **{name: f"<{name}>{{1}}</{name}>" for name in ("overline", "vec", "mathbb", "mathcal")},
    "var": "<var>{1}</var>",
    "convert": "{1} {2}",
    "val": "{1} {u}{ul}",
    "chem": "{1}{2}{3}{4}{5}{6}{7}{8}{9}",
    **_each("nowrap, nobr, nobreak, small, smaller, big, larger, em, strong, abbr, ill", "{1}"),
    **_each("center, block indent, bi, quote, blockquote, cquote", "{1}{text}{quote}"),
    **_each("lang, color, sort", "{2}"),
    "numblk": "{2}",
    "equationref": "{2}",
    "equationnote": "{2}",
    "anchor": GAP,
    **_each("visible anchor, vanchor", "{1}"),
    "equation box 1": "{title} {equation}",
    "math theorem": "{1}{math_statement}",
    "math proof": "{1}{proof}",
}
"""Maps templates to wikitext, with arguments in braces. `typeset` reads the non-HTML tags."""
_FRACTIONS = {
    1: "<frac>1<over>/{1}</frac>",
    2: "<frac>{1}<over>/{2}</frac>",
    3: "{1} <frac>{2}<over>/{3}</frac>",
}
"""The patterns of the fraction templates, by their number of arguments."""
_TYPESET = frozenset({"math", "mvar", "bigmath"})
_NOTES = frozenset({"efn", "refn", "notetag", "#tag:ref"})
_PLAIN = re.compile(r"[^\0-\x1f]++")
_AROUND_A_NUMBER = re.compile(r"(?i:eq\w*+\.?)|[()\0-\x1f]|''++|<[^<>]*+>|&\w++;")
_SLOT = re.compile(r"\{(\w+)\}")
_ARGUMENT_NAME = re.compile(r"([\w\s-]++)=")


class _Argument(NamedTuple):
    text: str
    line: int


def expansion(parts: list[str], line: int, stash: Stash) -> str:
    """Returns the text for a template, given its `|`-separated parts."""
    name = parts[0].replace("_", " ").strip().lower().removeprefix("template:")
    if name.startswith("#tag:") and (tag := name.removeprefix("#tag:")) in TAGS:
        return _tex(tag, _Argument(parts[1] if parts[1:] else "", line), stash)
    is_known = name in _PATTERNS or name in _TYPESET or name in ("tmath", "frac", "sfrac")
    if not is_known and not any(STASHED in part for part in parts):
        return GAP
    arguments = _arguments(parts, line)
    first = arguments.get("1", _Argument("", line))
    if name == "tmath":
        return _tex("math", first, stash)
    if name in _TYPESET:
        latex = typeset(first.text, stash)
        return stash.put(Math(latex, line=first.line)) if latex else GAP + first.text
    before, after = _marks(name, arguments, stash)
    if is_known:
        pattern = _PATTERNS.get(name) or _FRACTIONS.get(len(arguments), GAP)
        words = _SLOT.sub(lambda slot: arguments.pop(slot[1], ("",))[0].strip(), pattern)
    else:
        words = GAP
    # Unused arguments are kept only if they hold formulas. Named ones, such as the fields of an
    # infobox, become asides.
    return f"{before}{words}{after}" + "".join(
        f" {argument.text.strip()} "
        if key.isdecimal() and name not in _NOTES
        else stash.put(Aside(*argument))
        for key, argument in arguments.items()
        if STASHED in argument.text
    )


def _marks(name: str, arguments: dict[str, _Argument], stash: Stash) -> tuple[str, str]:
    """The placeholders for the structure that stands before and after a template's words."""

    def text(key: str) -> str:
        return arguments[key].text.strip() if key in arguments else ""

    match name:
        case "math theorem" | "math proof":
            if name == "math theorem" and "2" in arguments and "name" not in arguments:
                arguments["name"] = arguments.pop("2")
            title, note = text("name") or text("title"), text("note")
            for key in ("name", "title", "note"):
                arguments.pop(key, None)
            box = Box(
                name.removeprefix("math "), f"{title} ({note})" if title and note else title or note
            )
            return stash.put(box), stash.put(Box())
        case "anchor" | "visible anchor" | "vanchor" | "equationref" if _PLAIN.fullmatch(text("1")):
            arguments.setdefault("2", arguments["1"])
            return "", stash.put(Label(unescaped(text("1"))))
        case "equationnote" if _PLAIN.fullmatch(text("1")):
            arguments.setdefault("2", arguments["1"])
            start = Edge("reference", True, unescaped(text("1")))
            return stash.put(start), stash.put(Edge("reference", False))
        case "numblk":
            _number(text("2"), text("3"), stash)
            if not any(isinstance(stash[int(at)], Math) for at in MARK.findall(text("3"))):
                arguments.pop("3", None)
        case "equation box 1":
            _number(text("equation"), text("ref"), stash)
    return "", ""


def _number(equation: str, margin: str, stash: Stash) -> None:
    """Displays the formulas of an equation. The first gets the number and label in its margin."""
    marks = (stash[int(at)] for at in MARK.findall(margin))
    label = next((mark.name for mark in marks if isinstance(mark, Label)), None)
    number = _AROUND_A_NUMBER.sub("", MARK.sub("", margin)).strip() or None
    for at in map(int, MARK.findall(equation)):
        if isinstance(math := stash[at], Math):
            own = {"label": label or math.label, "number": number or math.number}
            stash[at], label, number = replace(math, display=True, **own), None, None


def _arguments(parts: list[str], line: int) -> dict[str, _Argument]:
    arguments, position = {}, 0
    line += line_breaks(parts[0])
    for part in parts[1:]:
        if named := _ARGUMENT_NAME.match(part):
            arguments[named[1].strip()] = _Argument(part[named.end() :], line)
        else:
            position += 1
            arguments[str(position)] = _Argument(part, line)
        line += line_breaks(part)
    return arguments


def _tex(tag: str, argument: _Argument, stash: Stash) -> str:
    """Stashes the TeX in a template's argument, or drops it if it has other templates or tags."""
    if any(mark in argument.text for mark in (GAP, CODE, STASHED)):
        return GAP
    return stash.put(tagged(tag, unescaped(argument.text), argument.line))
