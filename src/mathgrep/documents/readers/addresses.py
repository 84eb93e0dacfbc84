"""Reads the TeX in the address of a picture that a web service draws. Nothing is fetched."""

import re
from urllib.parse import unquote

_SERVICES = (
    # In each row, the address up to the TeX.
    r"[^?]*/ (?: (?:gif|png|svg|pdf|emf)\.(?:latex|image|download) | (?:mime|math)tex\.cgi ) \?",
    r"[^?]*yuque\.com/gr/latex\?",
    r"(?:https?:)?// (?: i\.upmath\.me | tex\.s2cms\.(?:ru|com) ) / (?:svgb?|png) /",
)
_SERVICES_WITH_FIELDS = (
    # In each row, the address up to its query string, and the field that holds the TeX.
    (r"[^?]*/ (?: latex | equation | math | tex2img ) (?:\.php)? /?", "latex|tex|math|formula|eq"),
    (r"[^?]*/chart (?= \? (?:.*&)? cht=tx \b )", "chl"),
    (r"(?:https?:)?// math\. (?: vercel\.app | now\.sh ) /?", "from|inline"),
)
_WHOLE_QUERY = re.compile("|".join(_SERVICES), re.VERBOSE)
_FIELD = re.compile(
    "|".join(rf"{path} \? (?:[^&]*+&)*? (?:{field})=" for path, field in _SERVICES_WITH_FIELDS),
    re.VERBOSE,
)
_CANVAS = re.compile(r"[^?]*/equation_images/([^?]++)")
_NEXT_FIELD = re.compile(r"&[a-z_]++=")
_TYPED_BY_HAND = re.compile(r" |%20")
_CODECOGS_ENTITY = re.compile(r"&(space|plus|hash);")
_CODECOGS_CHARACTERS = {"space": " ", "plus": "+", "hash": "#"}
_APPEARANCE = re.compile(
    r"""\A (?: \s*+ \\ (?: (?:dpi|bg|fg|fn) (?: \{\w*+\} | _[a-z]++ ) | \d++dpi
    | (?: inline | tiny | small | normalsize | [lL]arge | LARGE | [hH]uge ) (?![a-zA-Z]) ) )++""",
    re.VERBOSE,
)
"""Matches the commands that tell a service how large to draw, and in which colours."""


def tex_in_address(address: str) -> str:
    """Returns the formula that the picture at this address shows, or "" for any other picture."""
    address = address.strip().partition("#")[0]
    if service := _WHOLE_QUERY.match(address):
        tex = unquote(address[service.end() :])
        tex = _CODECOGS_ENTITY.sub(lambda entity: _CODECOGS_CHARACTERS[entity[1]], tex)
    elif service := _FIELD.match(address):
        value = _NEXT_FIELD.split(address[service.end() :], maxsplit=1)[0]
        # A plus sign stands for a space, unless the address writes its spaces in another way.
        tex = unquote(value if _TYPED_BY_HAND.search(value) else value.replace("+", " "))
    elif service := _CANVAS.match(address):
        tex = unquote(unquote(service[1]))
    else:
        return ""
    return _APPEARANCE.sub("", tex).strip()
