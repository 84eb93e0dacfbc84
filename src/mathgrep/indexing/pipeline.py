"""Analyses documents in batches, in worker processes if there are enough to pay for them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path

from mathgrep.documents.readers.formats import is_pdf
from mathgrep.indexing import jobs
from mathgrep.indexing.jobs import Filed
from mathgrep.runtime.compiled import compile_missing
from mathgrep.runtime.workers import Workers
from mathgrep.store.values import AnalysedDocument

_WORTH_A_POOL = 300_000
"""So many bytes of input take about as long to index as the worker processes take to start."""
_PDF_BYTES_PER_BYTE = 8
_BATCH_BYTES = 1 << 17
_BYTES_PER_ITEM = 100
"""The usual size of a formula or a short record."""


def work_in(sizes: Mapping[Path, int]) -> int:
    """How many bytes of input the workers would get from files of these sizes.

    A PDF is mostly fonts and pictures. It is read in sandboxes, and then analysed as one job.
    """
    pdfs = sorted(size for path, size in sizes.items() if is_pdf(path))
    return sum(sizes.values()) - sum(pdfs) + sum(pdfs[:-1]) // _PDF_BYTES_PER_BYTE


def workers_for(input_bytes: int) -> Workers:
    if is_much := input_bytes >= _WORTH_A_POOL:
        compile_missing()  # Otherwise every worker would compile the kernels for itself.
    return Workers(in_other_processes=is_much)


def workers_for_stored(documents: int, formulas: int) -> Workers:
    """Workers to analyse an index of this size again."""
    return workers_for(_BYTES_PER_ITEM * max(documents, formulas))


def analysed(
    workers: Workers,
    documents: Iterable[Filed],
    *,
    with_mcat: bool,
    on_crash: Callable[[str], None],
) -> Iterator[list[AnalysedDocument]]:
    """The documents in their order. `on_crash` is given the file of one that kills its worker."""

    def run(batches: Iterable[list[Filed]]) -> Iterator[list[AnalysedDocument]]:
        analyses = ((batch, partial(jobs.analyse, batch, with_mcat)) for batch in batches)
        for batch, encoded in workers.run(analyses):
            if encoded is not None:
                yield jobs.decode_analysed(encoded)
            elif len(batch) > 1:
                yield from run([batch[: len(batch) // 2], batch[len(batch) // 2 :]])
            else:
                on_crash(batch[0][0])

    return run(_batches(documents))


def _batches(documents: Iterable[Filed]) -> Iterator[list[Filed]]:
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        size += len(document[1][-1])
        if size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
