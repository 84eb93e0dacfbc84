"""Builds the operator tree of a layout by precedence. Every row parses without an error."""

from mathgrep.formula.layout import OPERANDS, PRESCRIPTS, SCRIPTS, Box, Role, Row
from mathgrep.formula.notation import symbols
from mathgrep.formula.notation.fonts import split_font
from mathgrep.formula.notation.symbols import Level
from mathgrep.formula.tree import Kind, Node

VARIABLE, NUMBER, SYMBOL, TEXT, WILDCARD, FIXED, CALL, CHAIN, BAG = Kind

SYMBOLS = "symbols"
"""The label of a tree that is only a row of symbols."""

_LEAVES = {
    Role.LETTER: VARIABLE,
    Role.NUMBER: NUMBER,
    Role.SYMBOL: SYMBOL,
    Role.DIFFERENTIAL: SYMBOL,
    Role.WORD: TEXT,
    Role.WILDCARD: WILDCARD,
}
_PLAIN_LEAVES = {role: kind for role, kind in _LEAVES.items() if kind is not TEXT}
"""The leaves that are never a function's name."""
_ENCLOSED = Role.FENCE + Role.SCHEMA
_SCRIPT_LABELS = {Role.SUB: "_", Role.SUP: "^", Role.PRE_SUB: "pre_", Role.PRE_SUP: "pre^"}
_SUFFIXES = SCRIPTS + Role.POSTFIX
_END = Box("\0", "\0", level=-1)
_ENDS = (_END,)
_ENDS_ARGUMENT = Role.FUNCTION + Role.LARGE + Role.DIFFERENTIAL + Role.WORD
"""The roles that end a function's argument when the argument has no brackets."""
_VARIABLES = Role.LETTER + Role.WILDCARD + Role.SCHEMA
_ARGUMENT_BRACKETS = ("()", "[]", "{}", "(")
_RELATIONS = (Level.RELATION, Level.ARROW, Level.IMPLICATION)
_PRIME = "′"
_TRANSPOSES = frozenset("⊤⊺𝖳")


def read_tree(row: Row) -> Node:
    """The operator tree of a finished row."""
    if len(row) == 1 and (kind := _LEAVES.get(row[0].role)):
        return Node(kind, row[0].text, (), row, 0, 1)
    return _Reader(row).expression(Level.STATEMENTS)


def symbols_tree(row: Row) -> Node:
    """Builds the fallback tree, which records only the signs of a row and their order."""
    leaves = [
        Node(_LEAVES.get(box.role, SYMBOL), box.text, (), row, i, i + 1)
        for i, box in enumerate(row)
    ]
    return Node(CHAIN, SYMBOLS, tuple(leaves), row, 0, len(row))


def _unbracketed(node: Node) -> Node:
    return node.children[0] if node.label == "()" and node.children else node


def _factors(node: Node) -> list[Node]:
    return [*node.children] if node.kind is BAG and node.label == "·" else [node]


def _is_vector(box: Box) -> bool:
    if box.role == Role.LETTER:
        return split_font(box.text[0])[1] == "bold"
    return box.text == "∇" or (box.role == Role.SCHEMA and box.text in ("vec", "hat"))


def _begins_differential(boxes: Row, at: int) -> bool:
    """Whether `dθ`, `d²x`, `∂` or a derivative begins here, even with no integral sign."""
    box = boxes[at]
    if box.text == "d":
        variable = boxes[at + 1 + (boxes[at + 1].role == Role.SUP)]
        return variable.role in _VARIABLES and variable.text not in ("/", "√")
    if box.text == "/" and box.rows and box.rows[0]:
        box = box.rows[0][0]
    return box.text == "∂" or box.role == Role.DIFFERENTIAL


def _script(box: Box) -> Node:
    tree = read_tree(box.rows[0])
    if tree.label in _TRANSPOSES and box.role == Role.SUP and not tree.children:
        return Node(VARIABLE, "T", (), tree.row, tree.start, tree.end)
    return tree


class _Reader:
    """Reads one row from left to right. `boxes[at]` is the next box."""

    __slots__ = ("at", "boxes", "row")

    def __init__(self, row: Row) -> None:
        self.row = row
        self.boxes = row + _ENDS
        self.at = 0

    def branch(self, kind: Kind, label: str, children: tuple[Node, ...], start: int) -> Node:
        """Makes a node that spans from `start` to the current position."""
        return Node(kind, label, children, self.row, start, self.at)

    def expression(self, loosest: int) -> Node:
        """Reads up to the first operator that binds more loosely than the level `loosest`."""
        boxes = self.boxes
        start = self.at
        level = boxes[start].level
        node = self.leading_operator(loosest) if level else self.product()
        while (level := boxes[self.at].level) >= loosest:
            if level == Level.SUM and boxes[self.at].role == Role.SIGN:
                node = self.sum(node, start)
            elif level == Level.PRODUCT:
                node = self.product_or_quotient(node, start)
            elif level == Level.LIST:
                node = self.items(node, start)
            else:
                node = self.chain(node, start, level)
        return node

    def leading_operator(self, loosest: int) -> Node:
        """Reads an operand at a position that holds an operator or the end of the row."""
        start = self.at
        box = self.boxes[start]
        if box is not _END:
            end = self.past_scripts(start + 1)
            following = self.boxes[end]
            alone = following is _END or following.role == Role.INFIX
            if box.level == Level.LIST and box.role != Role.INFIX:
                opening = self.suffixes(self.sign(TEXT if box.role == Role.CONNECTIVE else SYMBOL))
                return opening if alone else self.clause(opening)
            if box.role == Role.SIGN and not alone and end == start + 1:
                self.at = end
                operand = self.expression(max(loosest, Level.OPERATION))
                return self.branch(FIXED, box.text, (operand,), start)
            if alone and following.level <= box.level and box.level >= min(loosest, Level.SET):
                # The operator is itself the operand, as in f(⋅, x) or A^*.
                return self.suffixes(self.sign(SYMBOL))
        return self.branch(SYMBOL, "", (), start)

    def clause(self, opening: Node) -> Node:
        """Reads a quantifier with what it binds, or a connective with its statement."""
        if opening.kind is SYMBOL:
            bound = self.expression(Level.RELATION)
            return self.branch(FIXED, opening.label, (bound,), opening.start)
        return self.branch(FIXED, "clause", (opening, self.expression(Level.COLON)), opening.start)

    def sum(self, first: Node, start: int) -> Node:
        """Reads the remaining terms of a sum, with their signs."""
        terms = [first]
        while (sign := self.boxes[self.at]).role == Role.SIGN:
            at = self.at
            self.at += 1
            scripts = self.scripts()
            term = self.expression(Level.OPERATION)
            if scripts or sign.text != "+":
                term = self.with_scripts(self.branch(FIXED, sign.text, (term,), at), scripts)
            terms.append(term)
        return Node(BAG, "+", tuple(terms), self.row, start, self.at)

    def items(self, first: Node, start: int) -> Node:
        """Reads a list.

        Commas separate its items, and a quantifier or connective also starts one.
        """
        items = [first]
        boxes = self.boxes
        while boxes[self.at].level == Level.LIST:
            self.at += boxes[self.at].role == Role.INFIX
            items.append(self.expression(Level.COLON))
        return self.branch(CHAIN, ",", tuple(items), start)

    def chain(self, first: Node, start: int, level: int) -> Node:
        """Reads operands that are joined by operators of one precedence level.

        Mixed operations nest to the left. Mixed relations become a list in which each has both its
        sides: a < b ≤ c is read as a < b and b ≤ c.
        """
        boxes = self.boxes
        runs = []
        while (operator := boxes[self.at]).level == level and operator.role == Role.INFIX:
            self.at += 1
            scripts = self.scripts()
            operands = [first, self.expression(level + 1)]
            while (
                boxes[self.at].text == operator.text
                and boxes[self.at].level == level
                and not scripts
                and boxes[self.at + 1].role not in SCRIPTS
            ):
                self.at += 1
                operands.append(self.expression(level + 1))
            kind = BAG if operator.text in symbols.SYMMETRIC else CHAIN
            node = Node(kind, operator.text, tuple(operands), self.row, first.start, self.at)
            if scripts:
                node = self.with_scripts(node, scripts)
            if level in _RELATIONS:
                runs.append(node)
                first = operands[-1]
            else:
                first = node
        return self.branch(CHAIN, "relations", tuple(runs), start) if len(runs) > 1 else node

    def product_or_quotient(self, first: Node, start: int) -> Node:
        """Reads products that are joined by dots and slashes, associating to the left."""
        factors = _factors(first)
        while (operator := self.boxes[self.at]).level == Level.PRODUCT:
            self.at += 1
            scripts = self.scripts()
            operand = self.expression(Level.PRODUCT + 1)
            if operator.text == "/":
                above = _unbracketed(self.multiplied(factors, start))
                factors = [self.branch(FIXED, "/", (above, _unbracketed(operand)), start)]
            else:
                factors += _factors(operand)
            if scripts:
                factors = [self.with_scripts(self.multiplied(factors, start), scripts)]
        return self.multiplied(factors, start)

    def multiplied(self, factors: list[Node], start: int) -> Node:
        """The product of one or more factors."""
        if len(factors) == 1:
            return factors[0]
        return Node(BAG, "·", tuple(factors), self.row, start, factors[-1].end)

    def product(self, is_argument: bool = False) -> Node:
        """Reads adjacent factors, up to an operator or to the end of a function's argument."""
        boxes, row = self.boxes, self.row
        start = at = self.at
        factors = []
        box = boxes[at]
        while True:
            role = box.role
            following = boxes[at + 1]
            if (kind := _PLAIN_LEAVES.get(role)) and following.role not in _SUFFIXES:
                factors.append(Node(kind, box.text, (), row, at, at + 1))
                at += 1
                box = following
            else:
                self.at = at
                is_operand = kind or role in _ENCLOSED
                factors.append(self.suffixes(self.operand()) if is_operand else self.factor())
                at = self.at
                box = boxes[at]
            if box.text == "×":
                self.at = at
                factors[-1] = self.cross_product(factors[-1])
                at = self.at
                box = boxes[at]
            if box.level or (
                is_argument and (box.role in _ENDS_ARGUMENT or _begins_differential(boxes, at))
            ):
                break
        self.at = at
        return factors[0] if len(factors) == 1 else Node(BAG, "·", tuple(factors), row, start, at)

    def cross_product(self, left: Node) -> Node:
        """Reads the × of 3×10⁸ m or q v⃗×B⃗, which binds only the factors next to it."""
        boxes, operands = self.boxes, [left]
        if boxes[left.start - 1].text in ("/", "÷"):
            return left
        while boxes[self.at].text == "×" and boxes[self.at + 1] is not _END:
            right, after = boxes[self.at + 1], boxes[self.past_scripts(self.at + 2)]
            is_number = operands[-1].kind is NUMBER and right.text == "10"
            is_scientific = is_number and boxes[self.at + 2].role == Role.SUP
            are_vectors = _is_vector(boxes[left.start]) and _is_vector(right)
            if not (is_scientific or (are_vectors and after.role != Role.FENCE)):
                break
            self.at += 1
            operands.append(self.factor())
        return self.branch(CHAIN, "×", tuple(operands), left.start) if operands[1:] else left

    def factor(self) -> Node:
        """Reads one operand with its scripts, or a function with its argument."""
        start = self.at
        box = self.boxes[start]
        role = box.role
        if role == Role.FUNCTION or role == Role.LARGE or (role == Role.WORD and self.is_called()):
            return self.call()
        if role in OPERANDS:
            return self.suffixes(self.operand())
        if role in PRESCRIPTS or role in SCRIPTS:
            while self.boxes[self.at].role in PRESCRIPTS + SCRIPTS:
                self.at += 1
            scripts = self.row[start : self.at]
            no_base = self.boxes[self.at].level
            node = self.branch(SYMBOL, "", (), self.at) if no_base else self.factor()
            for script in scripts:
                label = _SCRIPT_LABELS[script.role]
                node = self.branch(FIXED, label, (node, read_tree(script.rows[0])), start)
            return node
        node = self.sign(SYMBOL)
        if role == Role.PREFIX and not self.boxes[self.at].level:
            return self.branch(FIXED, box.text, (self.product(),), start)
        if role == Role.RADICAL and self.boxes[self.at].role in OPERANDS:
            inside = self.operand()
            is_bracketed = self.row[inside.start].role == Role.FENCE
            operands: tuple[Node, ...] = (
                _unbracketed(inside) if is_bracketed else self.suffixes(inside),
            )
            if index := symbols.ROOT_INDEXES.get(box.text):
                operands += (Node(NUMBER, index, (), self.row, start, start + 1),)
            node = self.branch(FIXED, "√", operands, start)
        return self.suffixes(node)

    def sign(self, kind: Kind) -> Node:
        """Reads the next box as a leaf."""
        at = self.at
        self.at = at + 1
        return Node(kind, self.row[at].text, (), self.row, at, at + 1)

    def operand(self) -> Node:
        """Reads the next box, which must be a whole operand."""
        row, start = self.row, self.at
        box = row[start]
        self.at = end = start + 1
        role = box.role
        if kind := _LEAVES.get(role):
            if box.text == "e" and (script := self.boxes[end]).role == Role.SUP:
                kind = kind if script.rows[0][0].text == _PRIME or kind is WILDCARD else SYMBOL
            return Node(kind, box.text, (), row, start, end)
        if role == Role.FENCE:
            inside = box.rows[0]
            return Node(FIXED, box.text, (read_tree(inside),) if inside else (), row, start, end)
        if role == Role.SCHEMA:
            return Node(FIXED, box.text, tuple(map(read_tree, box.rows)), row, start, end)
        lines = box.rows[0]
        children = [
            Node(CHAIN, "row", tuple([read_tree(cell) for cell in line.rows]), lines, i, i + 1)
            for i, line in enumerate(lines)
        ]
        return Node(CHAIN, "table", tuple(children), row, start, end)

    def suffixes(self, node: Node) -> Node:
        """Applies the scripts and postfix operators that come next to the node."""
        row, start = self.row, node.start
        while (box := self.boxes[self.at]).role in _SUFFIXES:
            self.at += 1
            if box.rows:
                node = Node(FIXED, box.role, (node, _script(box)), row, start, self.at)
            else:
                node = Node(FIXED, box.text, (node,), row, start, self.at)
        return node

    def past_scripts(self, at: int) -> int:
        """Returns the first position from `at` onwards that holds no script."""
        while self.boxes[at].role in SCRIPTS:
            at += 1
        return at

    def scripts(self) -> Row:
        """Reads the scripts that come next."""
        start = self.at
        if self.boxes[start].role not in SCRIPTS:
            return ()
        self.at = self.past_scripts(start)
        return self.row[start : self.at]

    def with_scripts(self, node: Node, scripts: Row) -> Node:
        """Puts an operator's scripts on the whole operation, so a query without them matches."""
        for script in scripts:
            node = self.branch(FIXED, script.role, (node, read_tree(script.rows[0])), node.start)
        return node

    def is_called(self) -> bool:
        """Whether the word that comes next is a name before a bracket."""
        return self.boxes[self.past_scripts(self.at + 1)].text in ("()", "[]", "{}")

    def call(self) -> Node:
        """Reads a function or a large operator, and its argument."""
        start = self.at
        name = self.row[start]
        # An author's own name is one leaf, whether or not it was declared as an operator.
        is_standard = name.role == Role.LARGE or name.text in symbols.FUNCTIONS
        head = self.suffixes(self.sign(SYMBOL if is_standard else TEXT))
        following = self.boxes[self.at]
        large = name.role == Role.LARGE and (len(name.text) == 1 or bool(head.children))
        if following.level and not (large and following.role == Role.SIGN):
            return head
        if large:
            argument = self.expression(Level.OPERATION)
        elif following.role == Role.FENCE and following.text in _ARGUMENT_BRACKETS:
            argument = _unbracketed(self.operand())
            return self.suffixes(self.branch(CALL, "", (head, argument), start))
        else:
            argument = self.product(is_argument=True)
        return self.branch(CALL, "", (head, argument), start)
