"""Expands the macros that a formula defines: math-core cannot survive a recursive one."""

import re
from typing import NamedTuple

from mathgrep.formula.limits import MAX_EXPANSIONS, MAX_LENGTH, UnreadableError

TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|#[1-9]|.", re.DOTALL)
DEFINITION = re.compile(
    r"\\(?:[gex]?def|let|(?:new|renew|provide)command|DeclareMathOperator)(?![a-zA-Z])"
)


class _Macro(NamedTuple):
    arity: int
    default: list[str] | None
    """Of the first argument, if that is optional."""
    body: list[str]


class _Input:
    """The tokens still to be read, with the next one last."""

    def __init__(self, latex: str) -> None:
        self.tokens: list[str] = TOKEN.findall(latex)[::-1]

    def accept(self, token: str) -> bool:
        """Takes the next token after any spaces, if it is this one."""
        while self.tokens and self.tokens[-1].isspace():
            self.tokens.pop()
        if self.tokens[-1:] != [token]:
            return False
        self.tokens.pop()
        return True

    def until(self, closer: str) -> list[str]:
        """The tokens before the next `closer` outside braces, which is taken too."""
        taken: list[str] = []
        depth = 0
        while self.tokens and ((token := self.tokens.pop()) != closer or depth):
            depth += (token == "{") - (token == "}")
            taken.append(token)
        return taken

    def argument(self) -> list[str]:
        """A group without its braces, or else one token."""
        if self.accept("{"):
            return self.until("}")
        return [self.tokens.pop()] if self.tokens else []

    def option(self) -> list[str] | None:
        """What is in the square brackets that come next, if any do."""
        return self.until("]") if self.accept("[") else None

    def definition(self, command: str) -> tuple[str, _Macro]:
        """The name and the macro that a defining command goes on to give."""
        self.accept("*")
        name = "".join(self.argument()).strip()
        if command == r"\let":
            self.accept("=")
            return name, _Macro(0, None, self.argument())
        if command == r"\DeclareMathOperator":
            return name, _Macro(0, None, [r"\operatorname", "{", *self.argument(), "}"])
        if command.endswith("def"):
            arity = sum(token.startswith("#") for token in self.until("{"))
            return name, _Macro(arity, None, self.until("}"))
        count = "".join(self.option() or "").strip()
        arity = int(count) if re.fullmatch("[0-9]", count) else 0
        return name, _Macro(arity, self.option(), self.argument())

    def substitute(self, macro: _Macro) -> int:
        """Reads a macro's arguments, puts its expansion next, and tells how long that is."""
        arguments = []
        if macro.default is not None:
            option = self.option()
            arguments.append(macro.default if option is None else option)
        arguments += [self.argument() for _ in range(macro.arity - len(arguments))]
        values = {f"#{number}": value for number, value in enumerate(arguments, 1)}
        before = len(self.tokens)
        for token in reversed(macro.body):
            self.tokens += reversed(values.get(token, [token]))
            if len(self.tokens) > MAX_LENGTH:
                raise UnreadableError
        return len(self.tokens) - before


def expand(latex: str) -> str:
    """The formula without its definitions, and with what they define written out."""
    source = _Input(latex)
    macros: dict[str, _Macro] = {}
    output = []
    expansions = length = 0
    while source.tokens:
        token = source.tokens.pop()
        if DEFINITION.fullmatch(token):
            name, macro = source.definition(token)
            macros[name] = macro
        elif token in macros:
            expansions += 1
            length += source.substitute(macros[token])
            if expansions > MAX_EXPANSIONS or length > MAX_LENGTH:
                raise UnreadableError
        else:
            output.append(token + " " if token[1:].isalpha() else token)
    return "".join(output)
