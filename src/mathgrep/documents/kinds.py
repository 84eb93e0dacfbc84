"""The kinds of passage, and the words that documents have for them."""

from typing import Literal

from mathgrep.runtime.regexes import regex

PassageKind = Literal[
    "text",
    "heading",
    "definition",
    "theorem",
    "proof",
    "example",
    "exercise",
    "solution",
    "remark",
    "caption",
    "table",
]

# Each entry lists English, German, Dutch, French, Spanish, Portuguese, Italian, Polish, Russian,
# Ukrainian, Chinese, Japanese and Korean, and gives a word that several of them share once.
_WORDS: dict[PassageKind, str] = {
    "definition": """
        definition notation convention definitie définition definición notación definição notação
        definizione notazione definicja определение обозначение означення 定义 定義 정의
    """,
    "theorem": """
        theorem lemma sublemma proposition corollary law principle axiom postulate claim conjecture
        fact property satz hilfssatz hauptsatz korollar folgerung behauptung gesetz vermutung
        stelling propositie gevolg théorème lemme corollaire loi axiome propriété teorema lema
        proposición corolario ley axioma propiedad proposição corolário lei propriedade proposizione
        corollario legge assioma twierdzenie lemat stwierdzenie wniosek теорема лемма предложение
        утверждение следствие закон аксиома лема твердження наслідок 定理 引理 命题 推论 定律 公理
        補題 命題 系 法則 정리 보조정리 명제 따름정리
    """,
    "proof": """
        proof beweis bewijs preuve démonstration demostración prueba demonstração prova
        dimostrazione dowód доказательство доведення 证明 證明 証明 증명
    """,
    "example": """
        example examples counterexample beispiel beispiele voorbeeld exemple exemples ejemplo
        exemplo esempio przykład пример примеры приклад 例 例子 例题 例題 예 예제
    """,
    "exercise": """
        exercise problem question task homework aufgabe übung übungsaufgabe opgave oefening exercice
        problème ejercicio problema pregunta exercício questão esercizio zadanie ćwiczenie задача
        упражнение задание вправа 练习 习题 问题 練習 演習 問 問題 연습문제 문제
    """,
    "solution": """
        solution answer lösung antwort oplossing antwoord corrigé réponse solución respuesta solução
        resposta soluzione risposta rozwiązanie odpowiedź решение ответ розв'язання відповідь 解
        解答 答案 풀이
    """,
    "remark": """
        remark remarks note warning caution tip hint observation comment bemerkung anmerkung hinweis
        opmerking remarque observación nota observação osservazione uwaga замечание примечание
        зауваження 注 注记 注意 备注 참고
    """,
    "caption": """
        figure fig abbildung abb figuur figura rysunek рисунок рис 图 図 그림
        table tabelle tabel tableau tabla tabela tabella таблица таблиця 表 표
    """,
}
_ABBREVIATIONS: dict[PassageKind, str] = {
    "definition": "def defn dfn defi",
    "theorem": "thm th theo thrm lem lm prop prp cor coro corr conj ax",
    "proof": "pf prf",
    "example": "exa exm exmp eg expl",
    "exercise": "ex exr exer exo xca prob",
    "solution": "sol soln ans",
    "remark": "rem rmk rk obs",
    "caption": "tab tbl",
    "heading": "part chapter chap cha ch section sec subsection subsec appendix app",
}

KIND_OF_WORD = {word: kind for kind, words in _WORDS.items() for word in words.split()}
"""Maps each word, in lower case, to the kind of passage that it introduces."""
KIND_OF_NAME = KIND_OF_WORD | {
    name: kind for kind, names in _ABBREVIATIONS.items() for name in names.split()
}
"""The same, with the short forms that name environments and begin labels."""

EXERCISE_HEADINGS = frozenset(
    """
    exercises problems questions homework aufgaben übungen übungsaufgaben opgaven oefeningen
    exercices problèmes ejercicios problemas exercícios esercizi problemi zadania ćwiczenia задачи
    упражнения задания вправи задачі 练习 习题 練習問題 演習問題 연습문제
    """.split()  # noqa: SIM905
)
"""A list under a heading with one of these words is a list of exercises."""

IMPERATIVES = frozenset(
    """
    add approximate calculate choose classify compare complete compute construct convert decide
    derive describe determine differentiate divide draw estimate evaluate expand explain express
    factor factorise factorize fill find give graph identify integrate match multiply name plot
    prove rationalize reduce rewrite round show simplify sketch solve state subtract translate use
    verify write berechne berechnen bestimme bestimmen beweise beweisen löse lösen vereinfache
    vereinfachen zeige zeigen bereken los calculer calculez déterminer factoriser montrer résoudre
    résolvez simplifier calcula calcule halla resuelve resuelva simplifica resolva calcola risolvi
    oblicz rozwiąż вычислите докажите найдите решите упростите
    """.split()  # noqa: SIM905
)
"""The verbs that begin an instruction."""


def kind_of_title(title: str) -> PassageKind | None:
    """The kind that a printed title such as "Main Theorem" or "Proof of Lemma" names."""
    words = (word.strip(".:*") for word in title.lower().split())
    return next(filter(None, map(KIND_OF_WORD.get, words)), None)


_RESULTS = "formula formulas identities identity laws principles properties rule rules theorems"
_KIND_OF_NOUN = KIND_OF_WORD | dict.fromkeys(_RESULTS.split(), KIND_OF_WORD["theorem"])
_QUALIFIER = regex(r" (?:of|for|in|on|and|to|with|du|de|des|von) | ?[(:]")


def kind_of_name(name: str) -> PassageKind | None:
    """The kind of a box that is named "Law of Sines" or "The Quadratic Formula", by its main noun.

    "Using the Chain Rule" states no rule, and "The Birthday Problem" sets no exercise.
    """
    words = _QUALIFIER.split(name.lower(), maxsplit=1)[0].strip(" .").split()
    if not words or (words[0].endswith("ing") and words[1:]):
        return None
    kind = _KIND_OF_NOUN.get(words[-1]) or KIND_OF_WORD.get(words[0])
    return kind if kind in ("theorem", "definition", "proof", "example") else None
