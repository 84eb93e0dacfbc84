"""Converts Content MathML to a layout, so that one grammar serves both kinds of MathML."""

from collections.abc import Callable, Sequence
from functools import partial

from mathgrep.formula.layout import Box, Role, compound
from mathgrep.formula.notation import content_mathml
from mathgrep.formula.notation.symbols import Level
from mathgrep.formula.parsing.presentation import (
    Attributes,
    Builder,
    Children,
    joined,
    padded,
    root,
    scripted,
    table,
)
from mathgrep.formula.parsing.rows import finish, fraction
from mathgrep.formula.parsing.tokens import as_function, token, tokens

Qualifiers = dict[str, Children]

_ATOM = Level.PRODUCT + 1
_SUCH_THAT = Box(Role.INFIX, Role.INFIX, "|", level=Level.COLON)


def _fence(brackets: str, inside: list[Box]) -> list[Box]:
    return [compound(Role.FENCE, brackets, finish(inside))]


def _between(sign: str, operands: Sequence[list[Box]]) -> list[Box]:
    return joined([[token(sign), *operand] for operand in operands])[1:]


def _operand(boxes: list[Box], level: int) -> list[Box]:
    """Puts the boxes in brackets if they hold an operator that binds more loosely than `level`."""
    return _fence("()", boxes) if any(0 < box.level < level for box in boxes) else boxes


def _base(boxes: list[Box]) -> list[Box]:
    """Puts the boxes in brackets, unless a script after them would already apply to them all."""
    whole = all(box.role == Role.SUB for box in boxes[1:]) and not (boxes and boxes[0].text == "/")
    return boxes if whole else _fence("()", boxes)


def _infix(sign: str, operands: Children, qualifiers: Qualifiers) -> list[Box]:
    if qualifiers and sign in content_mathml.ITERATED:
        return _large(content_mathml.ITERATED[sign], operands, qualifiers)
    level = token(sign).level or Level.RELATION
    if len(operands) < 2:
        return [token(sign), *_operand(joined(operands), level + 1)]
    # A nested sum or product needs no brackets, but the right side of a subtraction does.
    later = level if sign in "+⋅" else level + 1
    parts = [_operand(operand, later if i else level) for i, operand in enumerate(operands)]
    if sign == "+":  # a + −b is written a − b.
        signed = [part if part[:1] == [token("−")] else [token("+"), *part] for part in parts[1:]]
        return joined(parts[:1] + signed)
    return _between(sign, parts)


def _limits(qualifiers: Qualifiers, sign: str = "") -> tuple[list[Box], list[Box]]:
    """Writes qualifiers as what stands below and above an operator."""
    variables = [] if sign == "∫" else qualifiers.get("bvar", [])
    low, domain = (joined(qualifiers.get(name, [])) for name in ("lowlimit", "domainofapplication"))
    conditions = qualifiers.get("condition", [])
    bound = _between(",", variables)
    if bound and low:
        low = [*bound, token("→" if sign == "lim" else "="), *low]
    elif bound and domain:
        domain = [*bound, token("∈"), *domain]
    elif not conditions:
        low = low or bound
    others = [*qualifiers.get("logbase", []), *qualifiers.get("momentabout", [])]
    below = [part for part in (low, domain, *conditions, *others) if part]
    above = [*qualifiers.get("uplimit", []), *qualifiers.get("degree", [])]
    return _between(",", below), _between(",", above)


def _call(head: list[Box], operands: Children, qualifiers: Qualifiers) -> list[Box]:
    return scripted(head, *_limits(qualifiers)) + _fence("()", _between(",", operands))


def _function(name: str, operands: Children, qualifiers: Qualifiers) -> list[Box]:
    return _call([as_function(token(name))], operands, qualifiers)


def _large(sign: str, operands: Children, qualifiers: Qualifiers) -> list[Box]:
    if len(operands) == 2 and [box.role for box in operands[0]] == [Role.FENCE]:
        interval = list(operands.pop(0)[0].rows[0])
        comma = interval.index(token(",")) if token(",") in interval else len(interval)
        qualifiers |= {"lowlimit": [interval[:comma]], "uplimit": [interval[comma + 1 :]]}
    body = _operand(joined(operands), Level.OPERATION)
    if sign == "∫":
        body += joined([[token("d"), *variable] for variable in qualifiers.get("bvar", [])])
    return scripted([token(sign)], *_limits(qualifiers, sign)) + body


def _lambda(operands: Children, qualifiers: Qualifiers) -> list[Box]:
    bound = _operand(_limits(qualifiers)[0], Level.RELATION)
    return [*bound, token("↦"), *joined(operands)]


def _derivative(sign: str, operands: Children, qualifiers: Qualifiers) -> list[Box]:
    variables, body = qualifiers.get("bvar", []), joined(operands)
    if not variables:
        return scripted(_base(body), [], [token("′")])
    degrees = [list(v[-1].rows[0]) for v in variables if v and v[-1].role == Role.SUP]
    degree = joined(qualifiers.get("degree", degrees[:1] if len(variables) == 1 else []))
    if not degree and len(variables) > 1:
        degree = [token(str(len(variables)))]
    above = scripted([token(sign)], [], degree)
    below = finish(joined([[token(sign), *variable] for variable in variables]))
    if len(body) == 1:
        return [fraction(finish(above + body), below)]
    return [fraction(finish(above), below), *_operand(body, Level.PRODUCT)]


def _quantifier(sign: str, operands: Children, qualifiers: Qualifiers) -> list[Box]:
    bound, _ = _limits(qualifiers)
    return [token(sign), *_between(",", [bound, *operands] if bound else operands)]


def _power(operands: Children, _: Qualifiers) -> list[Box]:
    base, exponent = padded(operands, 2)
    return scripted(_base(base), [], exponent)


def _root(operands: Children, qualifiers: Qualifiers) -> list[Box]:
    index = joined(qualifiers.get("degree", []))
    return root(joined(operands), [] if index == [token("2")] else index)


def _raised(exponent: str, operands: Children, _: Qualifiers) -> list[Box]:
    return scripted(_base(joined(operands)), [], list(tokens(exponent)))


def _bracketed(brackets: str, operands: Children, _: object) -> list[Box]:
    return _fence(brackets, _between(",", operands))


def _quotient(operands: Children, _: object) -> list[Box]:
    return [fraction(*map(finish, padded(operands, 2)))]


_OPERATORS: dict[str, Callable[[Children, Qualifiers], list[Box]]] = {
    **{name: partial(_function, text) for name, text in content_mathml.FUNCTIONS.items()},
    **{name: partial(_infix, sign) for name, sign in content_mathml.INFIX.items()},
    **{name: partial(_bracketed, brackets) for name, brackets in content_mathml.BRACKETS.items()},
    **{name: partial(_large, sign) for name, sign in content_mathml.LARGE.items()},
    **{name: partial(_quantifier, sign) for name, sign in content_mathml.QUANTIFIERS.items()},
    "diff": partial(_derivative, "d"),
    "partialdiff": partial(_derivative, "∂"),
    "inverse": partial(_raised, "−1"),
    "transpose": partial(_raised, "T"),
    "lambda": _lambda,
    "divide": _quotient,
    "power": _power,
    "superscript": _power,
    "root": _root,
    "subscript": lambda operands, _: scripted(joined(operands[:1]), joined(operands[1:]), []),
    "selector": lambda operands, _: scripted(joined(operands[:1]), _between(",", operands[1:]), []),
    "factorial": lambda operands, _: [*_base(joined(operands)), token("!")],
    "not": lambda operands, _: [token("¬"), *_operand(joined(operands), _ATOM)],
    "conjugate": lambda operands, _: [compound(Role.SCHEMA, "bar", finish(joined(operands)))],
    "binomial": lambda operands, _: [
        compound(Role.SCHEMA, "binom", *map(finish, padded(operands, 2)))
    ],
}


def _split_qualifiers(children: Children) -> tuple[Children, Qualifiers]:
    """Sorts an element's children into operands and qualifiers."""
    operands: Children = []
    qualifiers: Qualifiers = {}
    for child in children:
        if len(child) == 1 and child[0].role == Role.CONTENT and child[0].rows:
            qualifiers.setdefault(child[0].text, []).append(list(child[0].rows[0]))
        else:
            operands.append(_named(child))
    return operands, qualifiers


def _named(boxes: list[Box]) -> list[Box]:
    """Writes an operator that stands alone, or that no table knows, as its sign or its name."""
    if len(boxes) != 1 or boxes[0].role != Role.CONTENT or boxes[0].rows:
        return boxes
    name = boxes[0].text
    return list(tokens((content_mathml.INFIX | content_mathml.FUNCTIONS).get(name, name)))


def _apply(children: Children, _: Attributes) -> list[Box]:
    head, *rest = children or [[]]
    operands, qualifiers = _split_qualifiers(rest)
    if len(head) == 1 and head[0].role == Role.CONTENT and head[0].text in _OPERATORS:
        return _OPERATORS[head[0].text](operands, qualifiers)
    if len(head) == 1 and head[0].level:
        return _infix(head[0].text, operands, qualifiers)
    return _call(_operand(_named(head), _ATOM), operands, qualifiers)


def _qualifier(name: str, children: Children, _: Attributes) -> list[Box]:
    """Wraps a qualifier until its `<apply>` reads it. A bound variable's degree becomes a power."""
    boxes = joined(children)
    degrees = [box for box in boxes if box.role == Role.CONTENT and box.text == "degree"]
    boxes = [box for box in boxes if box not in degrees]
    if degrees:
        boxes = scripted(boxes, [], list(degrees[0].rows[0]))
    return [compound(Role.CONTENT, name, tuple(boxes))]


def _symbol(children: Children, attributes: Attributes) -> list[Box]:
    """Reads a `<csymbol>` as the constant or operator that it names, or else as a plain name."""
    address = attributes.get("definitionURL", "").replace("#", "/")
    boxes = joined(children) or list(tokens(address.rpartition("/")[2]))
    name = "".join(box.text for box in boxes)
    if name in content_mathml.CONSTANTS:
        return [token(content_mathml.CONSTANTS[name])]
    return [compound(Role.CONTENT, name)] if name in _OPERATORS else boxes


def _number(children: Children, attributes: Attributes) -> list[Box]:
    parts = [child for child in children if child]
    if len(parts) == 2:
        match attributes.get("type"):
            case "rational":
                return _quotient(parts, attributes)
            case "e-notation":
                return scripted([*parts[0], token("×"), token("10")], [], parts[1])
            case "complex-cartesian":
                return _infix("+", [parts[0], [*parts[1], token("i")]], {})
            case "complex-polar":
                return scripted(
                    [*parts[0], token("e")], [], [token("i"), *_operand(parts[1], _ATOM)]
                )
    base = attributes.get("base", "10")
    return scripted(joined(parts), [] if base == "10" else list(tokens(base)), [])


def _collection(brackets: str, children: Children, _: Attributes) -> list[Box]:
    """Builds a set, list or vector, whose members are listed or are given by a rule."""
    members, qualifiers = _split_qualifiers(children)
    if not qualifiers:
        return _fence(brackets, _between(",", members))
    low, high = _limits(qualifiers)
    rule = _between(",", [low, [token("…")], high]) if high else low
    return _fence(
        brackets, [*_between(",", members or qualifiers.get("bvar", [])), _SUCH_THAT, *rule]
    )


def _piece(children: Children, _: Attributes) -> list[Box]:
    value, condition = padded(children, 2)
    return [compound(Role.CELLS, "", tuple(value), tuple(condition or tokens("otherwise")))]


def _constant(boxes: list[Box], *_: object) -> list[Box]:
    return boxes


def _unknown(name: str, children: Children, _: Attributes) -> list[Box]:
    return joined(children) or [compound(Role.CONTENT, name)]


def unknown_element(name: str) -> Builder | None:
    """The builder of an element that no table knows, which may be an operator if it is empty."""
    return None if name in content_mathml.NO_OPERATORS else partial(_unknown, name)


ELEMENTS: dict[str, Builder] = {
    **{name: partial(_constant, [compound(Role.CONTENT, name)]) for name in _OPERATORS},
    **{name: partial(_constant, [token(sign)]) for name, sign in content_mathml.CONSTANTS.items()},
    **{name: partial(_qualifier, name) for name in content_mathml.QUALIFIERS},
    **dict.fromkeys(("apply", "bind", "reln"), _apply),
    **dict.fromkeys(("list", "vector"), partial(_collection, "()")),
    **dict.fromkeys(("piece", "otherwise"), _piece),
    "csymbol": _symbol,
    "cn": _number,
    "set": partial(_collection, "{}"),
    "lambda": lambda children, _: _lambda(*_split_qualifiers(children)),
    "interval": lambda children, attributes: _bracketed(
        content_mathml.CLOSURES.get(attributes.get("closure", ""), "[]"), children, attributes
    ),
    "matrix": lambda children, _: _fence("()", table(children, {})),
    "matrixrow": lambda children, _: [compound(Role.CELLS, "", *map(tuple, children))],
    "piecewise": lambda children, _: _fence("{", table(children, {})),
}
