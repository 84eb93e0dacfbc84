"""A short, seeded run of what `tools/fuzz.py` does for long."""

from random import Random

import pytest
from fuzzing import KINDS, check


@pytest.mark.parametrize("kind", KINDS)
def test_any_input_is_read_or_refused(kind, tmp_path):
    random = Random(kind)
    for _ in range(200):
        check(kind, random.randbytes(random.randrange(90)), tmp_path)
