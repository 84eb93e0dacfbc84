"""CSV and TSV files of records, and ARQMath's formula index."""

import gzip

import pytest

from mathgrep import Error
from mathgrep.documents.readers import formats, tables
from mathgrep.indexing.notifications import Interest

CLEAN = 'id,latex,text,course\nf,"f(x,y)",,Géométrie\nt,,"Let\n$a<b$.",\n'
SEMICOLONS = 'id;latex;text;course\nf;f(x,y);;Géométrie\nt;;"Let\n$a<b$.";\n'
SAVED = {
    "windows.csv": SEMICOLONS.replace("\n", "\r\n").encode("cp1252"),
    "unicode.tsv": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "mac.CSV": CLEAN.replace("\n", "\r").encode("utf-8-sig"),
    "titled.csv": "sep=;\nMy formulas;;;\n\n" + SEMICOLONS + ";;;\n",
    "padded.csv": 'ID, LaTeX , Text, course,,\nf, "f(x,y)", , Géométrie ,,\nt,,"Let\n$a<b$."',
    "pandas.csv": ',id,latex,text,course\n0,f,"f(x,y)",,Géométrie,\n1,t,,"Let\n$a<b$.",,\n',
    "joined.csv": CLEAN.replace("\nt,", "\n\ufeffid,latex,text,course\nt,"),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
}


def read(path):
    readings = [piece.read() for piece in formats.pieces(path, path.parent)]
    return [document for reading in readings for document in reading.documents]


def contents(path):
    return [(one.name, one.kind, one.passages, one.fields) for one in read(path)]


@pytest.mark.parametrize("name", SAVED)
def test_a_table_is_the_same_records_however_it_was_saved(write, name):
    records = [
        {"id": "f", "latex": "f(x,y)", "course": "Géométrie"},
        {"id": "t", "text": "Let\n$a<b$."},
    ]
    assert contents(write(name, SAVED[name])) == contents(write("a.jsonl", records))


def test_rows_keep_their_lines_across_pieces(write, monkeypatch):
    monkeypatch.setattr(tables, "_PIECE_CHARACTERS", 1)
    path = write("a.csv", f"Title\n{CLEAN}\nlong,,{'word ' * 40_000}\n")
    assert [(one.name, one.line) for one in read(path)] == [("f", 3), ("t", 4), ("long", 7)]


def test_columns_of_one_name_give_a_list(index, write):
    index.add(write("a.csv", "id,latex,tag,tag,tag\n1,x,a,b,c\n2,x+1,,b\n"))
    hits = index.search("x", where="tag=b")
    assert [hit.fields for hit in hits] == [{"tag": ["a", "b", "c"]}, {"tag": "b"}]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("1,f(x,y),a", "line 2: there are more cells"),
        ("1,f(x,y),", "line 2: there are more cells"),
        ('1,x\n2,"y\n3,z', "line 3: a quote is not closed"),
        (",x", "line 2: the record's `id` is empty"),
        ("1,x\n1,y", "line 3: the id '1' is already used"),
    ],
)
def test_a_bad_row_is_named(index, write, rows, cause):
    with pytest.raises(Error, match=cause):
        index.add(write("a.csv", f"id,latex,note\n{rows}\n"))


def test_other_tables_are_passed_over(index, write):
    other = write("data/prices.csv", "id,formula\n1,H2O\n")
    write("data/empty.tsv", "")
    write("data/binary.csv", bytes(range(256)))
    write("data/own.csv", CLEAN + "Exported today\n")
    changes = index.add(other.parent)
    assert (changes.added, changes.passed_over) == (2, {".csv": 2, ".tsv": 1})
    assert "no formula or text: 1, from line 5" in changes.warnings[0].reason
    assert "not a table of records" in index.add(other).skipped[0].reason


def test_a_watch_heeds_no_other_table(write, tmp_path):
    interest = Interest({tmp_path}, set(), {})
    paths = write("own.csv", CLEAN), write("log.csv", "time,load\n")
    assert list(map(interest.includes, paths)) == [True, False]


def test_a_cell_of_unquoted_tsv_may_begin_with_a_quotation(write):
    texts = ['"Pi" is $3$', 'Say "pi"', '"Pi" or "tau"']
    rows = "".join(f"{at}\t{text}\tx\r\n" for at, text in enumerate(texts))
    records = [{"id": at, "text": text, "tag": "x"} for at, text in enumerate(texts)]
    assert contents(write("a.tsv", f"id\ttext\ttag\r\n{rows}")) == contents(
        write("a.jsonl", records)
    )
    with pytest.raises(Error, match="line 2: a quote is not closed"):
        read(write("cut.tsv", 'id\ttext\n1\t"Two\nlines'))


def test_a_table_hides_no_pdf_of_its_name(write):
    assert not formats.is_printable(write("paper.csv", CLEAN))


def test_arqmaths_index_has_latex_or_mathml(write):
    rows = [
        "id\tpost_id\tthread_id\ttype\tvisual_id\tformula",
        "1\t7\t7\ttitle\t4\t<a,b> &amp;lt; c &amp; d",
        '2\t8\t7\tanswer\t5\t"<?xml version=""1.0""?>\n<math display=""block""><mi>x</mi></math>"',
    ]
    latex, mathml = read(write("1.tsv", "\n".join(rows)))
    assert latex.passages[0].formulas[0].source == "<a,b> < c & d"
    assert latex.fields == '{"post_id":"7","thread_id":"7","type":"title","visual_id":"4"}'
    math = mathml.passages[0].formulas[0]
    assert (math.notation, math.source) == ("mathml", '<math display="block"><mi>x</mi></math>')
