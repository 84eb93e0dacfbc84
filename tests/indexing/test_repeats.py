from hypothesis import given
from hypothesis import strategies as st

from mathgrep.indexing.repeats import UsedIds


@given(st.lists(st.sampled_from(["0", "1", "01", "١", "2", "3", "10", "9" * 19, "a", "-1", ""])))
def test_an_id_is_known_by_the_line_of_its_first_use(names):
    used = UsedIds()
    for line, name in enumerate(names):
        assert used.use(name, line) == (names.index(name) if name in names[:line] else None)
