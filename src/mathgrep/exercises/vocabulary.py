"""The words and signs by which a list of exercises is read. Most entries are patterns."""

import re

from mathgrep.documents.kinds import IMPERATIVES, KIND_OF_WORD
from mathgrep.formula.notation import calculator, symbols

BLANK = r"(?:_{2,}+|\.{4,}+|…[….]++|[□☐▢⬜◻⬚]|\[\ ++\])"
MARKS = (
    r"(?:[(\[]\ ?(?:[Tt]otal:?\ )?\d++(?:[.,]\d)?\ ?"
    r"(?i:marks?|mks?|points?|pts?|punkte?|pkt|be|puntos?|pontos?|punt[oi]|punten|балл[аов]*|分)"
    r"\.?\ ?[)\]]|\(\d++\ P\.?\)|(?<=\s)\[\d\d?\](?!.)"
    r"|(?:(?<=\s\s)|(?<=\t))\(\d\d?\)(?!.))"
)
"""Matches what an exercise is worth: `(2 marks)`, or at the end `[3]`."""
UNITS = r"(?:[kcmd]m|[km]g|m[lL]|ft|yd|mi|lbs?|oz|hrs?|mph|°[CF])(?:/[a-z]+)?|[mg]/[a-z]+"

FUNCTIONS = frozenset(
    {*symbols.FUNCTIONS, *symbols.LIMITS, *calculator.BRACKETING, "sen", "tg", "ctg", "lg"}
)
NAMES = (FUNCTIONS | {*calculator.NAMES, "frac", "binom"}) - {"sum", "prod", "partial", "oo"}
"""The names that are mathematics, though they could be spoken."""

SHORT_WORDS = frozenset(
    """
    am an as at be by do go he if in is it me my no of on or so to up us we da du er es im ja ob
    um wo zu au ce de en et il la le ne ou où on sa se si un al el lo su ao do em na os di ed af op
    te od po za ve add all ago act art any dry fly try why nth
    """.split()  # noqa: SIM905
)
"""Words that look like products. Each is a product only if a sign joins it to a formula."""

VERBS = IMPERATIVES | frozenset(
    """
    answer change check circle collect combine consider copy decompose given label let list make
    order perform put rationalise rearrange read remove shade substitute suppose work
    berechnet bestimmt faktorisiere fasse gib kürze leite multipliziere rechne schreibe zeichne
    vereenvoudig ontbind herleid calculez développe développer développez dériver déterminez
    effectuer factorise factorisez réduire résous simplifie simplifiez soit calcular desarrolla
    deriva efectúa factoriza hallar opera resolver simplificar determine simplifique calcolare
    risolvere scomponi semplifica uprość wyznacz разложите решить вычислить найти упростить
    """.split()  # noqa: SIM905
)
"""The words that tell what to do."""

EXERCISE_WORDS = frozenset(
    {word for word, kind in KIND_OF_WORD.items() if kind == "exercise" and word != "homework"}
    | {"q", "qn", "qu", "ex", "exo", "prob", "no", "nr", "n°", "nº", "№", "#", "zad", "item"}
)
"""The words that stand before an exercise's number."""

OF_SEVERAL = re.compile(
    r"\b(?:each(?=\ [^\W\d_])|following|these|below|your\ answers?"
    r"|decimal\ places?|significant\ figures?|in\ the\ form"
    r"|folgenden?|jeweils|suivante?s|chaque|siguientes|cada|seguintes|seguenti|volgende)\b",
    re.IGNORECASE,
)
"""Matches the words by which an instruction speaks of several exercises."""
OF_THE_LIST = re.compile(
    r"\b(?:(?:question|exercise|problem|exercice|ejercicio)s|aufgaben|chapter|lesson"
    r"|calculators?|(?:direction|instruction)s(?=:))\b|\b(?:for|in)\ \#?\d+\ ?[-–]\ ?\d+,",
    re.IGNORECASE,
)
"""Matches the words by which a line speaks of the list itself."""
GIVENS = re.compile(
    r"\b(?:let|given|suppose|use|using|if|when|where|in the form|seien|sei|gegeben|soit|sea)\b",
    re.IGNORECASE,
)
"""Matches the words that give a formula for the exercises below to work with."""
_TITLES = (
    r"(?:unit|chapter|section|part|lesson|page|week|year|grade|name|date|class|period|due|homework"
    r"|worksheet|quiz|test|exam|midterm|assignment"
    r"|kapitel|teil|seite|klasse|datum|arbeitsblatt|chapitre|partie|nom|classe"
    r"|fiche|tema|unidad|nombre|fecha|parte|nome)\b"
)
"""Matches the first word of a heading."""
ANSWERS = (
    r"(?:answers?(?:\ key)?|solutions?|lösung(?:en)?|réponses?|corrigé|respuestas?"
    r"|soluci(?:ón|ones)|respostas?|gabarito|soluzioni|antwoorden|ответы?|ans)"
)
SYSTEMS = re.compile(r"s[yi]st[eè]m|simultan|stelsel|układ|систем|方程组", re.IGNORECASE)
TITLE = re.compile(rf"\W*{_TITLES}", re.IGNORECASE)
FORM = re.compile(
    rf"\b{_TITLES[:-2]} ?:? ?{BLANK}|^(?:{_TITLES} ?:\s*+)++$"
    r"|(?-i:Name|Date) ?:$|^- ?\d+ ?-$",
    re.I,
)
"""Matches a line for a pupil's name, or a page's number."""
ANSWER_KEY = re.compile(rf"\W*(?!(?:answer|solution|ans|lösung)\W*$){ANSWERS}\W*", re.IGNORECASE)
"""Matches the heading of a list of answers. "Answer:" only leaves room for one."""
QUESTION = re.compile("[?？]")
STOPS = tuple(".?!:。？：")
COLONS = (":", "：")
