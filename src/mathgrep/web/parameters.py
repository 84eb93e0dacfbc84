"""What a request may ask for, and how much of it."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar
from urllib.parse import parse_qs

import msgspec
from msgspec import Meta, Struct, field
from starlette.exceptions import HTTPException
from starlette.requests import Request

from mathgrep.documents.kinds import PassageKind
from mathgrep.documents.readers.pdf.limits import MOST_PAGES
from mathgrep.exercises.exercise import Line
from mathgrep.exercises.lists import MAX_EXERCISES, MAX_FILE_BYTES
from mathgrep.exercises.worksheet import Worksheet
from mathgrep.search import options
from mathgrep.search.choices import By, Match, Rank, Where

LARGEST_BODY = 1_000_000
LONGEST_TEXT = 50_000
MOST_HITS = 1000
MOST_SIMILAR = 96
DEEPEST_OFFSET = 10_000
_MOST_FIELDS = 2000
_REPEATABLE = "in", "kind", "where"
_SCORES = Meta(ge=-1e9, le=1e9)
_FORM = "application/x-www-form-urlencoded"

Text = Annotated[str, Meta(max_length=LONGEST_TEXT)]
Name = Annotated[str, Meta(max_length=4096, pattern=r"^[^\x00]*$")]
Key = Annotated[str, Meta(pattern=r"^[0-7][0-9a-f]{15}\Z")]
_POINTS = r"-?[0-9]{1,7}(?:\.[0-9])?"


class Parameters(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Search(Parameters, frozen=True):
    q: Annotated[Text, Meta(description="Words and formulas.")]
    k: Annotated[int, Meta(ge=1, le=MOST_HITS, description="How many hits.")] = 10
    offset: Annotated[int, Meta(ge=0, le=DEEPEST_OFFSET, description="Hits to pass over.")] = 0
    in_: Annotated[
        Name | list[Name] | None, Meta(description="Only documents at or under these paths.")
    ] = field(default=None, name="in")
    kind: Annotated[
        PassageKind | list[PassageKind] | None, Meta(description="Only passages of these kinds.")
    ] = None
    where: Annotated[
        Where | None, Meta(description="Only records with these values, each as FIELD=VALUE.")
    ] = None
    by: Annotated[By | None, Meta(description="What a hit is.")] = None
    match: Annotated[Match, Meta(description="The relation of hits to the query.")] = "similar"
    rank: Annotated[Rank, Meta(description="The measure to rank by.")] = "default"
    min: Annotated[Annotated[float, _SCORES] | None, Meta(description="The least score.")] = None


class Show(Parameters, frozen=True):
    id: Annotated[Name, Meta(description="A hit's id.")]
    around: Annotated[int, Meta(ge=0, le=MOST_HITS, description="Passages on either side.")] = 0
    path: Annotated[Name | None, Meta(description="The hit's path, if ids repeat.")] = None


class Compare(Parameters, frozen=True):
    a: Annotated[Text, Meta(description="A formula: LaTeX, plain text or MathML.")]
    b: Annotated[Text, Meta(description="Another.")]
    raw: Annotated[bool, Meta(description="Take the MathML trees as given.")] = False


class Document(Parameters, frozen=True):
    id: Name
    path: Name | None = None
    at: Name = ""
    in_: list[Name] = field(default_factory=list, name="in")
    """The filters of the search that led here, which the document's links keep."""
    kind: list[PassageKind] = []
    where: list[Text] = []
    doc: Key | None = None
    mark: Name | None = None
    q: Text = ""


class Picture(Parameters, frozen=True):
    doc: Key
    at: Annotated[int, Meta(ge=1, le=MOST_PAGES)]
    cut: Annotated[str, Meta(pattern=rf"^{_POINTS}(?:,{_POINTS}){{3}}\Z")] | None = None


class Exercises(Parameters, frozen=True):
    list: str = ""
    lines: Annotated[tuple[Line, ...], Meta(max_length=10 * MAX_EXERCISES)] | None = None
    """How the list was read, if it came from a file or from the clipboard's HTML."""
    corrections: dict[str, Line] = {}
    """What the teacher made of a line, by its number and text. An empty text leaves it out."""
    moves: dict[str, Name] = {}
    """The family that the teacher chose for an exercise, by its instruction and text."""


class Upload(Parameters, frozen=True):
    name: Name = ""
    """The name of the file. Without one, the content is the clipboard's HTML."""
    content: bytes = b""


class Similar(Parameters, frozen=True):
    like: Annotated[list[tuple[Text, Text | None]], Meta(min_length=1, max_length=MAX_EXERCISES)]
    """The text and instruction of each exercise to be matched, the most typical first."""
    without: Annotated[list[Text], Meta(max_length=MAX_EXERCISES)] = []
    """The texts of the teacher's other exercises, which no hit may repeat."""
    k: Annotated[int, Meta(ge=1, le=MOST_SIMILAR)] = 6


class Sheet(Parameters, frozen=True):
    list: str = ""
    sheet: Worksheet | None = None


class Typeset(Parameters, frozen=True):
    text: Text
    query: bool = False


_NAMES = {name for kind in Parameters.__subclasses__() for name in kind.__struct_encode_fields__}
Kind = TypeVar("Kind", bound=Parameters)


async def given_in(request: Request) -> dict[str, Any]:
    """The parameters of the URL and, over those, of a JSON body or a form."""
    given: dict[str, Any] = _fields(request.scope["query_string"])
    if request.method != "POST":
        return given
    if request.scope["path"] == "/upload":
        return given | {"content": await _body(request, MAX_FILE_BYTES)}
    body = await _body(request, LARGEST_BODY)
    # curl labels JSON as a form unless it is told better.
    if request.headers.get("content-type", "").startswith(_FORM) and body.lstrip()[:1] != b"{":
        return given | _fields(body)
    try:
        return given | msgspec.json.decode(body, type=dict[str, Any])
    except (ValueError, RecursionError) as problem:
        raise HTTPException(400, f"the body must be a JSON object: {problem}") from None


def known(given: Mapping[str, Any]) -> dict[str, Any]:
    """Drops the names that no page takes, such as the tracking tags of a shared link."""
    return {name: value for name, value in given.items() if name in _NAMES}


def checked(kind: type[Kind], given: Mapping[str, Any]) -> Kind:
    lists = {
        name: values_of(given, name) for name in _REPEATABLE if isinstance(given.get(name), str)
    }
    return options.checked(kind, {**given, **lists}, strict=False)


def values_of(given: Mapping[str, Any], name: str) -> list[Any]:
    """The values of a parameter that may be repeated. A form gives them as lines."""
    value = given.get(name)
    if isinstance(value, str):
        return re.split(r"\r?\n", value)
    return value if isinstance(value, list) else []


def filters_in(given: Mapping[str, Any]) -> dict[str, list[str]]:
    """The folders, kinds and records' values that a request keeps to."""
    return {name: list(dict.fromkeys(map(str, values_of(given, name)))) for name in _REPEATABLE}


def _fields(encoded: bytes) -> dict[str, str]:
    """A form's empty fields count as absent, and one that is repeated has a line for each."""
    try:
        fields = parse_qs(encoded.decode(errors="replace"), max_num_fields=_MOST_FIELDS)
    except ValueError:
        raise HTTPException(400, f"more than {_MOST_FIELDS:,} parameters") from None
    return {name: "\n".join(values) for name, values in fields.items()}


async def _body(request: Request, largest: int) -> bytes:
    too_large = HTTPException(413, f"the body is larger than {largest:,} bytes")
    if int(request.headers.get("content-length", 0)) > largest:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > largest:
            raise too_large
    return bytes(body)
