import unicodedata

import pytest

from mathgrep.text import words

# Each text is in its language, and has the word that is then typed without accents.
TEXTS = [
    ("french", "La continuité de la fonction est dans le cours.", "continuité", "continuite"),
    ("spanish", "La ecuación de los círculos es una de las más bellas.", "ecuación", "ecuacion"),
    ("italian", "La continuità della funzione non è nel libro.", "continuità", "continuita"),
    ("portuguese", "A variável não está em uma das funções.", "variável", "variavel"),
    ("german", "Die Größe der Menge ist nicht bekannt.", "Größe", "groesse"),
    ("hungarian", "Ez egy tétel, és nem csak az egyenletből jön.", "egyenletből", "egyenletbol"),
    ("turkish", "İşlevin sürekliliği açıktır ve sayılar artışlıdır.", "İşlevin", "islevin"),
    ("romanian", "Ecuația are două soluții în această mulțime.", "soluții", "solutii"),
    ("greek", "Η συνάρτηση είναι συνεχής παντού.", "συνάρτηση", "ΣΥΝΑΡΤΗΣΗ"),
    ("russian", "Это не теоре\u0301ма, но и она для нас верна.", "теоре\u0301ма", "теорема"),
    ("russian", "Это не чётное число, но и оно для нас важно.", "чётное", "четное"),
    ("english", "This is the theorem of Go\u0308del.", "Go\u0308del", "Goedel"),
]


@pytest.mark.parametrize(("language", "text", "written", "typed"), TEXTS)
def test_either_spelling_finds_and_marks_the_other(index, language, text, written, typed):
    assert words.language_of(text) == language
    index.add({"id": "with", "text": text}, {"id": "without", "text": text.replace(written, typed)})
    for query in written, typed, f'"{typed}"':
        found = {
            hit.document: unicodedata.normalize("NFC", hit.snippet) for hit in index.search(query)
        }
        assert unicodedata.normalize("NFC", f"**{written}**") in found["with"]
        assert f"**{typed}**" in found["without"]


@pytest.mark.parametrize("language", words.LANGUAGES)
@pytest.mark.parametrize(
    "spellings",
    ["Gödel Godel Goedel", "Kähler Kahler Kaehler", "Müller Muller Mueller", "Poincaré Poincare"],
)
def test_a_name_is_one_word_in_every_language(language, spellings):
    assert len(set(words.tokens(spellings, language))) == 1


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("french", "continuite continuités continue"),
        ("spanish", "ecuacion ecuaciones"),
        ("spanish", "imaginario imaginaria"),
        ("italian", "continuita continuo"),
        ("german", "Raum Räume Raeume"),
        ("hungarian", "egyenlet egyenletbol egyenletben"),
        ("turkish", "kümeler kumelerin"),
        ("english", "value values valued"),
    ],
)
def test_endings_are_stemmed_without_their_accents(language, forms):
    assert len(set(words.tokens(forms, language))) == 1


@pytest.mark.parametrize(
    ("language", "pair"),
    [("english", "poet pot"), ("french", "cœur cour"), ("russian", "война воина")],
)
def test_other_words_stay_apart(language, pair):
    assert len(set(words.tokens(pair, language))) == 2
