from random import Random

import pytest

import mathgrep
from mathgrep.exercises.exercise import Line
from mathgrep.exercises.lists import MAX_CHARACTERS, MAX_EXERCISES, from_lines, read_list
from mathgrep.exercises.pieces import exercise_of
from mathgrep.formula import parse

EQUATIONS = ["2x + 1 = 9", "x - 4 = 1", "-3y = 6", "(x + 1)(x - 2) = 0", "5 - 8"]


def texts(text):
    return [one.text for one in read_list(text).exercises]


def marked(text):
    """The text with its mathematics in angle brackets, and each blank as a box."""
    forms = {"words": "{}", "math": "‹{}›", "blank": "▭"}
    return "".join(forms[piece.kind].format(piece.text) for piece in exercise_of(text).pieces)


@pytest.mark.parametrize(
    "number",
    [
        *["1\t", "3) ", "3. ", "(3) ", "Problem 6. ", "2.1 ", "7. a) ", "7a) ", "7(a) ", "Q8. "],
        *["Q8 ", "A. ", "iv. ", "(ii) ", "#7 ", "ⓐ ", "① ", "①", "• ", "Aufgabe 2: ", "3、", "3)"],
    ],
)
def test_a_number_is_no_part_of_its_exercise(number):
    (line,) = read_list(f"{number}2x + 1 = 9").lines
    assert (line.role, line.number, line.text) == ("exercise", number.strip(), "2x + 1 = 9")


@pytest.mark.parametrize(
    "form", ["{} ", "{}\t", "{}.", "{})", "{}- ", "{}/ ", "{}: ", "[{}] ", "4.{} ", "Ex. {} ", "- "]
)
def test_a_doubtful_number_is_told_from_the_list_as_a_whole(form):
    rows = (form.format(count) + one for count, one in enumerate(EQUATIONS, 1))
    assert texts("\n".join(rows)) == EQUATIONS


@pytest.mark.parametrize(
    "rows",
    [
        ["1 1/2 + 2", "2 1/4 - 1/2", "3 1/3 + 1"],
        ["1 + 1", "2 + 2", "3 + 3"],
        ["1 - x = 2", "2 - x = 3", "3 - x = 4"],
        ["1 x 7 =", "2 x 7 =", "3 x 7 ="],
        ["2.1 + 3.4", "2.2 + 1.5", "2.3 - 1"],
        ["1.5x = 3", "2.5x = 5", "3.5x = 7"],
        ["(a) + 1", "(x)(y)", "(2)(3)", "(1) + 2"],
        ["x = 1", "- 3x + 1 = 4", "- x = 2", "2x = 1"],
        ["1 000 + 2", "2 500 - 1"],
        ["a + b", "b + c", "c = 2a"],
        ["3 apples cost $2. What do 6 cost?", "4 pens cost $8. What does one cost?"],
    ],
)
def test_mathematics_that_looks_numbered_is_kept_whole(rows):
    assert texts("\n".join(rows)) == rows


@pytest.mark.parametrize(
    "text",
    [
        "1. x = 1\t3. x = 3\n2. x = 2\t4. x = 4",
        "1. x = 1 3. x = 3\n2. x = 2 4. x = 4",
        "1) x = 1 2) x = 2\n3) x = 3 4) x = 4",
        "1\tx = 1\t3\tx = 3\n2\tx = 2\t4\tx = 4",
        "1. a) x = 1  b) x = 2\n   c) x = 3  d) x = 4",
        "Solve: (i) x = 1 (ii) x = 2 (iii) x = 3 (iv) x = 4",
        "1. Solve a) x = 1, b) x = 2; c) x = 3, d) x = 4",
        "ⓐ x = 1 ⓑ x = 2 ⓒ x = 3 ⓓ x = 4",
        "a x = 1   b x = 2\nc x = 3   d x = 4",
        "x = 1\tx = 2\nx = 3     x = 4",
        "1.\nx = 1\n2.\n\nx = 2\n3. Solve:\nx = 3\nx = 4",
        "\ufeff1.\xa0x = 1\r\n\r\n2. x = 2 \r\n---\r\n3. **x = 3**\r4. x = 4\u200b",
    ],
)
def test_columns_and_parts_are_exercises_in_the_order_of_their_numbers(text):
    assert texts(text) == ["x = 1", "x = 2", "x = 3", "x = 4"]


@pytest.mark.parametrize(
    "text",
    [
        "Add 1 and 2. Then double it.",
        "Use (a) and (b) to find y.",
        "Solve x + 1 = 2. Check it.",
        "$2x + 3y = 12$, $x - y = 1$",
        "2x + 3 = 7    x = ______",
        "2x + 3y = 12\nx - y = 1",
        "Solve\n$$\nx^2 = 16\n$$",
        "A train leaves at 3 pm, and another one\nleaves at 4 pm. When do they meet?\nAnswer: ____",
        "A field is 5 m long and 3 m wide.\nFind its area.",
        "A ball has height h = 5t - t^2.\na) When does it land?\nb) How high does it go? [3]",
        "What is 2 + 2 × 3?\nA. 6  B. 8  C. 12",
        "Löse das Gleichungssystem.\nI. x + y = 7\nII. x – y = 2",
    ],
)
def test_what_belongs_together_is_one_exercise(text):
    assert texts(f"1. {text}\n2. x = 2") == [text, "x = 2"]


@pytest.mark.parametrize(
    ("pieces", "latex"),
    [
        ("Factor ‹6x - 9›", "6x-9"),
        ("Evaluate ‹5 - 8›", "5-8"),
        ("Simplify ‹-(x - 4)›", "-(x-4)"),
        ("Simplify ‹xy + 2xy›", "xy+2xy"),
        ("Solve ‹ax + by = c› for y.", "ax+by=c"),
        ("Is ‹x = 3› a solution of ‹2x + 1 = 7›?", "2x+1=7"),
        ("Evaluate ‹3x› when ‹x = -2›", "3x"),
        ("‹2 cos θ = 1› for ‹0 ≤ θ < 2π›", r"2\cos\theta=1"),
        ("Find the x-intercept of ‹y = 2x - 4› (if any).", "y=2x-4"),
        ("A 48-foot wall casts a shadow of 5m. Find x.", None),
        ("A pen costs $3 and a book costs $12. How much do 4 pens cost?", None),
        ("Ein Heft kostet 1,20 €. Wie viel kosten 5?", None),
        ("Tickets cost $5 each. Solve ‹5x + 20 = 100› to find how many.", "5x+20=100"),
        ("‹2x + 3 = 7› (2 marks)", "2x+3=7"),
        ("‹3 + __ = 10›", r"3+\square=10"),
        ("‹2x + 3 = 7›    ‹x =› ▭", "2x+3=7"),
        ("Half of 8 is ▭.", None),
        ("‹12 x 4 = ?›", r"12\times4"),
        ("‹3 x + 2 y = 6›", "3x+2y=6"),
        ("‹0,5x + 1,5 = 4›", "0.5x+1.5=4"),
        ("‹1,250 + 3,400›", "1250+3400"),
        ("Plot ‹(1,2)›", "(1,2)"),
        ("‹{1,2} ∪ {4}›", r"\{1,2\}\cup\{4\}"),
        ("‹$x^12$›", "x^{12}"),
        (r"‹$x^-1 + 2^(n+1) + \sin^22x$›", r"x^{-1}+2^{n+1}+\sin^2 2x"),
        ("‹log₂8›", r"\log_2 8"),
        ("‹〖(x+1)〗^2=9›", "(x+1)^2=9"),
        ("‹√(3&x+1)=2›", r"\sqrt[3]{x+1}=2"),
        ("‹∫_0^1▒〖e^〖2x〗 dx〗›", r"\int_0^1e^{2x}dx"),
        ("‹■(1&2@3&4)›", r"\begin{matrix}1&2\\3&4\end{matrix}"),
        ("Find ‹lim x→0 sin(x)/x›", r"\lim_{x\to0}\sin(x)/x"),
        ("‹$2x + 3y = 12$›, ‹$x - y = 1$›", "2x+3y=12,x-y=1"),
        ("Resuelve ‹2x + y = 3› y ‹x - y = 1›", "2x+y=3,x-y=1"),
        ("(1) ‹2x + y = 3›\n(2) ‹x - y = 1›", "2x+y=3,x-y=1"),
        ("I. ‹2x + y = 3›\nII. ‹x - y = 1›", "2x+y=3,x-y=1"),
        ("Find 15% of £80 & why", None),
        ("‹x + y = 3› & ‹x - y = 1›", "x+y=3,x-y=1"),
        ("Write <, > or =.", None),
        ("‹3/4 __ 1/2›", r"3/4\square1/2"),
        ("A 10-ft ladder slides.", None),
        ("3 m = ▭ cm", None),
        ("‹lim x->0 (sin 3x)/x›", r"\lim_{x\to0}(\sin3x)/x"),
        ("Does ‹Σ 1/n^2› converge?", r"\sum1/n^2"),
        ("Find the slope of ‹y = x^2› at ‹x = 4›.", "y=x^2"),
        ("‹2/3x + 1/2(x + 4) = 5›", r"\frac23x+\frac12(x+4)=5"),
        ("‹3/x + 1/2x = 5›", "3/x+1/2x=5"),
        ("‹1 250 + 25 000›", "1250+25000"),
        ("In problems 1-4, find ‹dy/dx›.", "dy/dx"),
        ("Решите уравнение ‹2x + 3 = 7›.", "2x+3=7"),
        ("解方程：‹x²-4=0›。", "x^2-4=0"),
    ],
)
def test_words_and_mathematics_are_told_apart(pieces, latex):
    text = pieces.replace("‹", "").replace("›", "").replace("▭", "_____")
    assert marked(text) == pieces
    found = exercise_of(text)
    assert found.text == text
    assert (found.latex and parse(found.latex).tree) == (latex and parse(latex).tree)


def test_a_number_is_printed_with_its_own_comma():
    assert exercise_of("3(x – 2,25) = 0,5²").latex == "3(x-2{,}25) = 0{,}5^2"


SHEET = """Unit 3 Review – Solving Equations
Name: ________ Date: ________
Solve each equation.
Show your work.
1. 3x = 6
2. Simplify: a) 2x + x  b) 4y - y
3. x² = 4
For 4–5, let f(x) = 2x + 1.
4. f(3)
5. Write 0.75 as a fraction.
Part B: Word problems
6. The sum of two numbers is 20. Find them.
Answers
1. x = 2"""


def test_instructions_and_headings_stay_and_hold_for_what_is_below():
    found = read_list(SHEET)
    assert "".join(line.role[0] for line in found.lines) == "hhiieieeeieehehh"
    solve, let = "Solve each equation. Show your work.", "For 4–5, let f(x) = 2x + 1."
    assert [(one.text, one.instruction) for one in found.exercises] == [
        ("3x = 6", solve),
        ("2x + x", "Simplify:"),
        ("4y - y", "Simplify:"),
        ("x² = 4", solve),
        ("f(3)", let),
        ("Write 0.75 as a fraction.", let),
        ("The sum of two numbers is 20. Find them.", None),
    ]
    assert found.exercises[-1].heading == "Part B: Word problems"


def test_a_list_without_numbers():
    rows = ["Solve the systems.", "x + y = 3", "x - y = 1", "", "Factorise:", "x^2 - 9"]
    rows += ["Tom has 5 apples and eats 2. How many are left?", "Expand (x+1)^2"]
    assert texts("\n".join(rows)) == ["x + y = 3\nx - y = 1", *rows[-3:]]


@pytest.mark.parametrize(
    "row",
    [
        "Solve the following equation: 2x + 1 = 5",
        "Each pen costs $3. Find the cost of 4.",
        "Tom has 5 apples and eats 2",
        "15% of 80",
    ],
)
def test_an_exercise_is_not_taken_for_an_instruction(row):
    assert texts(f"{row}\nx = 1") == [row, "x = 1"]


def test_a_title_with_numbers_or_marks_is_no_exercise():
    text = "MATH 151 - Practice Midterm 2\nExercice 1 (4 points)\nDévelopper :\nA = (2x + 3)²"
    text += "\nB = 3(x - 1)"
    found = read_list(text)
    assert [line.role for line in found.lines] == ["heading", "instruction", *["exercise"] * 2]
    assert found.lines[1].number == "Exercice 1 (4 points)"
    assert [one.latex for one in found.exercises] == ["(2x+3)^2", "3(x-1)"]


def test_a_task_for_bare_formulas_is_not_meant_for_a_question_below_them():
    text = "Directions: Show all work. Circle it.\nFactor these two.\n1. x^2 - 9\n2. What is 5 + 3?"
    first, second = read_list(text).exercises
    assert (first.instruction.endswith("two."), second.instruction) == (True, None)
    given = "Given f(x) = 2x, evaluate:"
    assert read_list(f"{given}\n1. f(3)\n2. Solve f(x) = 4").exercises[1].instruction == given


def test_parts_may_be_decimals():
    assert texts("1. Round: a) 3.14  b) 2.71") == ["3.14", "2.71"]


def test_room_for_an_answer_is_no_answer_key():
    assert texts("1. x = 1\nAnswer:\n2. x = 2") == ["x = 1\nAnswer:", "x = 2"]


def test_a_decimal_below_a_number_is_no_next_number():
    assert texts("1. Solve:\n2.5x = 5") == ["Solve:\n2.5x = 5"]


def test_a_teacher_can_correct_a_line():
    lines = [Line("instruction", "x = 2"), Line("exercise", "Unit 3"), Line("heading", "y = 1")]
    (found,) = from_lines(lines).exercises
    assert (found.id, found.text, found.instruction) == ("1", "Unit 3", "x = 2")


def test_pasted_latex_is_read_as_a_file_is():
    assert texts("\\item $x+1=2$\n\\item Solve $x^2=4$.") == ["$x+1=2$", "Solve $x^2=4$."]


def test_formulas_that_came_one_symbol_to_a_line_get_a_warning():
    assert "one symbol to a line" in read_list("\n".join("x2+5x=0")).warnings[0]
    assert not read_list(SHEET).warnings


def test_no_character_of_any_list_is_lost():
    random = Random(1)
    bits = ["1.", "2)", "a)", "b)", "(i)", "ii.", "0,5", "$x$", "__", "√(", "Q1", "Solve", "of"]
    bits += "x=+3$?:()〖〗&①"
    bits += ["Answer", "\n", "\n", "\n", "\t", "\n\n", "\\[", "{", "■(", "Name:", "sin"]
    for _ in range(500):
        text = "".join(one + random.choice(["", " ", " "]) for one in random.choices(bits, k=20))
        found = read_list(text)
        kept = "".join(line.number + line.text for line in found.lines)
        assert sorted("".join(kept.split())) == sorted("".join(text.split())), text
        lines = [line.text for line in found.lines if line.role == "exercise"]
        assert [one.text for one in found.exercises] == lines


def test_a_list_past_a_limit_is_refused():
    assert len(read_list("x = 1\n" * MAX_EXERCISES).exercises) == MAX_EXERCISES
    with pytest.raises(mathgrep.Error, match="more than 1,000 exercises"):
        read_list("x = 1\n" * (MAX_EXERCISES + 1))
    with pytest.raises(mathgrep.Error, match="longer than"):
        read_list("x" * (MAX_CHARACTERS + 1))
