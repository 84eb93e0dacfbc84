from mathgrep.documents.readers import text


def test_paragraphs_and_lines(write):
    path = write("notes.txt", "It costs $5.\r\n\r\nLet\r\n$x$ be odd.".encode("utf-16"))
    [document] = text.read(path, path.parent).documents
    assert [passage.line for passage in document.passages] == [1, 3]
    assert [(index, math.line, math.source) for index, math in document.formulas()] == [(1, 4, "x")]
