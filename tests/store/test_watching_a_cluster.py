from contextlib import closing


def test_a_watcher_keeps_an_index_on_opensearch_up_to_date(remote, write):
    note = write("notes/a.md", "Apples")
    with closing(remote.watch(note.parent)) as updates:
        assert next(updates).added == 1
        note.write_text("Pears")
        assert next(updates).updated == 1
    assert (len(remote.search("apples")), len(remote.search("pears"))) == (0, 1)
