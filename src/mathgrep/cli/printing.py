"""Prints hits and passages for a person at a terminal, or for an editor."""

import shutil
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from mathgrep.cli import places
from mathgrep.cli.output import LONGEST_LINE, counted, plain, printable, show

if TYPE_CHECKING:
    from mathgrep.search.hits import Hit
    from mathgrep.search.located import Located
    from mathgrep.search.showing import Shown
    from mathgrep.search.snippets import Fragment


def show_hit(hit: "Hit", *, with_reading: bool) -> None:
    room = 2 * shutil.get_terminal_size().columns - 2 if sys.stdout.isatty() else LONGEST_LINE
    elsewhere = (
        f", and {counted(hit.count - 1, 'other place')}"
        if hit.by == "formula" and hit.count > 1
        else ""
    )
    _show_heading(hit, f"({hit.score:.2f}{elsewhere})", room)
    if hit.latex and (hit.by == "formula" or not hit.snippet):
        show("  " + click.style(plain(hit.latex, room), bold=True))
    if with_reading and hit.reading:
        formulas, document = hit.reading
        source = f"as in {document}" if document else "with the standard commands"
        show("  " + click.style(plain(f"read {source}: {',  '.join(formulas)}", room), dim=True))
    if hit.bindings:
        bindings = (f"?{name} = {latex}" for name, latex in hit.bindings.items())
        show("  " + click.style(plain(",  ".join(bindings), room), dim=True))
    meanings = [hit.gloss] if hit.gloss else []
    meanings += (f"{name}: {what}" for name, what in hit.symbols.items())
    if hit.by != "formula" and hit.snippet:
        if instruction := hit.instruction:
            show("  " + click.style(plain(instruction, room // 2), italic=True))
        show("  " + "".join(_styled(part) for part in hit.excerpt))
    if meanings:
        show("  " + click.style(plain("; ".join(meanings), room // 2), dim=True))


def show_passages(shown: "Shown") -> None:
    _show_heading(shown, "", LONGEST_LINE)
    before, after = shown.before, shown.after
    texts = [one.text for one in before]
    # An exercise's instruction and solution are printed unless they stand beside it anyway.
    texts += [one for one in [shown.instruction] if one and one not in texts]
    here = len(texts)
    texts += shown.text, *(one.text for one in after)
    if (solution := shown.solution) and solution not in "\n\n".join(texts[here:]):
        texts.append(solution)
    for at, text in enumerate(texts):
        for paragraph in text.split("\n\n"):
            show()
            show(click.style(printable(paragraph), dim=at != here or None))


def show_for_vim(hits: Iterable["Hit"]) -> None:
    """Print a line for each occurrence of a formula, and for each hit that is not a formula."""
    for hit in (one for found in hits for one in found.everywhere()):
        text = hit.source if hit.by == "occurrence" else "".join(map(str, hit.excerpt))
        path, line, column, within = places.for_editor(hit)
        text = plain(text or hit.source or "", LONGEST_LINE)
        show(f"{path}:{line}:{column}:{within}{': ' if within else ''}{text}")


def _show_heading(found: "Located", remark: str, room: int) -> None:
    place, name = places.described(found), places.name_in_file(found)
    title = found.title if found.title != name else None
    heading = [
        places.linked(click.style(place, fg="magenta"), found) if place else "",
        plain(name, 60),
        click.style(plain(title, 60), italic=True) if title else "",
        click.style(remark, dim=True) if remark else "",
    ]
    show("  ".join(filter(None, heading)))
    trail = [plain(one, 60) for one in found.section if one != found.title]
    statement = " ".join(filter(None, [found.statement, found.label and f"[{found.label}]"]))
    if line := " > ".join(filter(None, [*trail, statement])):
        show("  " + click.style(plain(line, room), fg="cyan"))


def _styled(part: "Fragment") -> str:
    text = printable(str(part))
    return click.style(text, fg="red", bold=True) if part.marked else text
