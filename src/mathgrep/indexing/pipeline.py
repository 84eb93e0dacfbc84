"""Analyses documents in batches, in worker processes if there are enough to pay for them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path

from mathgrep.documents.readers.formats import is_pdf
from mathgrep.indexing import jobs
from mathgrep.indexing.jobs import Encode, Filed
from mathgrep.indexing.vectors import Vectoriser
from mathgrep.runtime.compiled import compile_missing
from mathgrep.runtime.workers import Workers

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
    return Workers(in_other_processes=is_much, prepare=jobs.prepare)


def workers_for_stored(documents: int, formulas: int) -> Workers:
    """Workers to analyse an index of this size again."""
    return workers_for(_BYTES_PER_ITEM * max(documents, formulas))


def analysed(
    workers: Workers,
    documents: Iterable[Filed],
    encode: Encode,
    with_vectors: Vectoriser | None,
    *,
    with_mcat: bool,
    on_crash: Callable[[str], None],
) -> Iterator[tuple[list[Filed], bytes]]:
    """Batches of the documents in their order, each with its analysis as `encode` gives it.

    `on_crash` is given the file of a document that kills its worker.
    """
    # Vectors are added in this process, so the documents can be encoded only after that.
    with_vectors = with_vectors if with_vectors and with_vectors.model else None
    in_worker = jobs.encode_analysed if with_vectors else encode

    def run(batches: Iterable[list[Filed]]) -> Iterator[tuple[list[Filed], bytes]]:
        analyses = ((one, partial(jobs.analyse, one, with_mcat, in_worker)) for one in batches)
        for batch, encoded in workers.run(analyses):
            if encoded is not None and with_vectors:
                yield batch, encode(with_vectors(jobs.decode_analysed(encoded)))
            elif encoded is not None:
                yield batch, encoded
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
