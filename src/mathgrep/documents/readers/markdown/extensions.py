"""Reads the dialects' inline markup, which CommonMark would take for words."""

import re

from msgspec.structs import replace

from mathgrep.documents.readers.directives import reference_parts
from mathgrep.documents.readers.markdown.fences import BOX_OF_PREFIX
from mathgrep.documents.readers.markdown.masking import Masked
from mathgrep.documents.readers.parts import Label, Part, spanned
from mathgrep.documents.readers.structure.drafts import Edge, Reference

_EXTENSION = re.compile(
    rf"""
    (?= [{{:`<!\[\\@%(+=^] )
    (?: (?: \{{ (?P<myst> cite[\w:]*+ | (?:prf:|num|eq)?ref | eq | doc | download | term | dfn ) \}}
      | : (?P<d2l> cite[a-z]*+ | (?:num|eq)?ref | (?:eq)?label | width | height
                 | begin_tab | end_tab ) : )
      (?: ` (?P<text> [^`]*+ ) ` )?
    | (?: \{{[a-z:-]++\}} | :[a-z]++: ) (?=`)                 # Any other role's name.
    | `(?:r|\{{(?:r|python|julia|ojs)\}}) [ ] [^`]*+ `        # Code that is run.
    | \{{ :?[ ]*+ (?P<attributes> (?: (?:-[ ]++)? [\#.][a-zA-Z] | [\w-]++=["'\w] ) [^{{}}\n]*+ ) \}}
    | (?<=[ ]) \{{-\}} \Z                                     # A heading without a number.
    | \{{\{{ [^{{}}]*+ \}}\}} | \{{% [^{{}}]*+ \}}            # Templates and shortcodes.
    | < [a-z]++ :// [^\s<>]*+ >
    | !\[\[ [^\[\]]*+ \]\]
    | \[\[ (?: [^\[\]|]*+ \| )? (?P<page> [^\[\]]++ ) \]\]
    | (?: (?P<bracket> \[-? ) | (?<!\w) ) @ (?P<quarto> (?i:eq|sec|{"|".join(BOX_OF_PREFIX)})
      [-:] [\w-]++ ) (?(bracket) \] )
    | \[ (?: \^ | -?@ ) [^\[\]]++ \]                          # A footnote or a citation.
    | \\@ref\( (?P<bookdown> [\w:/-]++ ) \)
    | \\ (?P<command> (?:eq|auto|[cC])?ref ) \{{ (?P<tex> [^{{}}\s\ufdd0]++ ) \}}
    | \A \[ (?: ![\w-]++ | [ xX] ) \] [+-]? (?=\s|\Z)         # A callout's kind, or a task's box.
    | %% (?: [^%]++ | %(?!%) )*+ %% | \A (?: %[ ].*+ \n? )++  # Comments.
    | ^ \( (?P<target> [^()\s]++ ) \)= $ | ^ \+\+\+ .*        # MyST's targets and breaks.
    | (?<!\S) \^ (?P<block> [a-zA-Z\d][a-zA-Z\d-]{{3,}}+ ) \Z # The label of a block in Obsidian.
    | (?<!\\) \\++ (?=\ufdd0)                                 # It would escape a placeholder.
    | == (?P<highlight> [^=\s] [^=\n]*+ ) (?<!\s) == )
    """,
    re.VERBOSE | re.MULTILINE,
)
_ID = re.compile(r"(?<!\S)#([^\s\"']++)")
_EQUATION = re.compile(r"eq[-:]")


def without_extensions(text: str, masked: Masked) -> str:
    """Puts placeholders for references and labels, and drops the markup that shows nothing."""

    def replacement(found: re.Match[str]) -> str:
        if words := found["page"] or found["highlight"]:
            return words
        written = masked.restored(found[0])
        if role := found["myst"] or found["d2l"]:
            role = "cite:p" if found["d2l"] == "cite" else role  # It stands in brackets.
            parts = _role(role, found["text"] or "", masked)
        else:
            parts = [] if written != found[0] else _marks(found)
        return masked.hide(written, *parts) if parts else ""

    return _EXTENSION.sub(replacement, text)


def _role(role: str, text: str, masked: Masked) -> list[Part]:
    if role == "label":
        return [Label(masked.restored(text))] if text else []
    if role == "dfn":
        return spanned("term", masked.parts(text))
    parts: list[Part] = []
    for part in reference_parts(role, text) or ():
        if isinstance(part, str):
            parts += masked.parts(part)
        elif isinstance(part, Edge | Reference) and part.target:
            parts.append(replace(part, target=masked.restored(part.target)))
        else:
            parts.append(part)
    return parts


def _marks(found: re.Match[str]) -> list[Part]:
    if label := found["target"] or found["block"]:
        return [Label(label)]
    if named := _ID.search(found["attributes"] or ""):
        # An equation's label has already gone to its formula.
        return [] if _EQUATION.match(named[1]) else [Label(named[1])]
    if target := found["quarto"]:
        return [Reference(target[0].lower() + target[1:], found["bracket"] != "[-")]
    if target := found["bookdown"]:
        prefix, _, label = target.partition(":")
        return [Reference(label if label and prefix in BOX_OF_PREFIX else target, prefix == "eq")]
    return [Reference(found["tex"], found["command"] != "ref")] if found["tex"] else []
