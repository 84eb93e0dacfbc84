"""Takes removed rows out of tantivy's segments, where a deletion only marks them.

A merge copies the live rows with their terms, and nothing else. It needs no analysis, so it is much
faster than indexing those rows again. The binding cannot ask for one, but tantivy merges any eight
small segments by itself. So it is shown one segment, called small, among seven that have no rows.
"""

import tempfile
import uuid
from pathlib import Path

import tantivy

from mathgrep.store.embedded import engine
from mathgrep.store.embedded.commit import Meta, read_meta, segment_files, write_meta
from mathgrep.store.embedded.disk import lend, move

_MERGED_AT_ONCE = 8


def purged(folder: Path, meta: Meta, segment: Meta) -> Meta:
    """Write a copy of a segment without its removed rows into the folder, and describe the copy."""
    rows, deletes = segment["max_doc"], segment["deletes"]
    # The choice of merges goes by this count, and the merge itself by the marks on the rows.
    small = segment | {"deletes": deletes | {"num_deleted_docs": rows - 1}}
    empty = [{"segment_id": str(uuid.uuid4()), "max_doc": 0} for _ in range(_MERGED_AT_ONCE - 1)]
    with tempfile.TemporaryDirectory(dir=folder, ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        for file in segment_files(segment):
            lend(folder / file, scratch / file)
        write_meta(scratch, meta | {"segments": []})
        index = engine.open_index(scratch)  # This would fail for segments that have no files.
        write_meta(scratch, meta | {"segments": [small, *empty]})
        engine.prepare(index)
        # tantivy looks for merges when it has a new segment. A commit would drop the empty ones.
        writer = index.writer(engine.SMALLEST_HEAP_BYTES, num_threads=1)
        writer.add_document(tantivy.Document())
        writer.wait_merging_threads()
        merged: Meta = read_meta(scratch)["segments"][0]
        if merged.get("deletes") or merged["max_doc"] != rows - deletes["num_deleted_docs"]:
            raise ValueError("the removed rows could not be merged away")
        for file in segment_files(merged):
            move(scratch / file, folder / file)
    return merged
