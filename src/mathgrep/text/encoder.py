"""A sentence encoder, which turns a text into a vector. ONNX Runtime runs it."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mathgrep.documents.document import Document, Math, Passage
from mathgrep.runtime.cancellation import checkpoint
from mathgrep.runtime.errors import Error, cause_of
from mathgrep.runtime.regexes import regex
from mathgrep.runtime.threads import cores
from mathgrep.text.context import parse

Vectors = NDArray[np.float32]

MOST_TOKENS = 128
"""Only the start of a longer text is encoded. Sentence encoders are trained on about this many."""
_MOST_CHARACTERS = 16 * MOST_TOKENS
_MARKUP = regex(
    r"\\(?:(?:begin|end|label|tag)\{[^{}]*\}"
    r"|(?:math[a-z]+|text[a-z]*|boldsymbol|operatorname|displaystyle|left|right|q?quad)\b)"
    r"|[\\{}$&]"
)


class Encoder:
    def __init__(self, network: Path, tokenizer: Path) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        try:
            recipe = Tokenizer.from_file(tokenizer)
            recipe.padding, recipe.truncation = None, Truncation(MOST_TOKENS)
            self._tokenizer = recipe.compile()
            self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
            self._inputs = [one.name for one in self._session.get_inputs()]
            outputs = [one.name for one in self._session.get_outputs()]
            self._output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]
            self.encode("A trial.")
        except Exception as problem:  # Neither library has a common class for its errors.
            raise Error(f"{network} is no usable sentence encoder ({cause_of(problem)})") from None

    def encode(self, text: str, most_tokens: int = MOST_TOKENS) -> Vectors:
        """The text's vector, of length 1. It is the mean of its tokens' unless the model pools."""
        *tokens, end_mark = self._tokenizer.encode(text).ids
        ids = np.array([[*tokens[: most_tokens - 1], end_mark]], np.int64)
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        (found,) = self._session.run([self._output], {name: given[name] for name in self._inputs})
        return normalised(found.reshape(-1, found.shape[-1]).mean(axis=0))

    def encode_all(self, texts: Sequence[str]) -> Iterator[Vectors]:
        """Encodes each text alone. In a batch, a quantised model lets texts affect each other."""
        from concurrent.futures import ThreadPoolExecutor

        pool = ThreadPoolExecutor(cores())
        try:
            for vector in pool.map(self.encode, texts):
                checkpoint()
                yield vector
        finally:
            pool.shutdown(cancel_futures=True)


def normalised(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return (vectors / np.where(lengths, lengths, 1)).astype(np.float32)


def packed(vector: Vectors) -> bytes:
    """A vector's direction, in one byte for each dimension."""
    return bytes(np.rint(vector * (127 / (np.abs(vector).max() or 1))).astype(np.int8))


def unpacked(vectors: Sequence[bytes]) -> Vectors:
    numbers = np.frombuffer(b"".join(vectors), np.int8).reshape(len(vectors), -1)
    return normalised(numbers.astype(np.float32))


def without_markup(text: str) -> str:
    """Drops braces, backslashes and font commands, which only use up the encoder's tokens."""
    return " ".join(_MARKUP.sub(" ", text[:_MOST_CHARACTERS]).split())


def text_to_encode(document: Document, passage: Passage) -> str:
    """A passage, after the nearest heading and the names of its statements."""
    heading = passage.section[-1] if passage.section else document.title
    names = [name for name in (heading, *(block.name for block in passage.blocks)) if name]
    own = "".join(one if isinstance(one, str) else f" {_latex(one)} " for one in passage.parts)
    return without_markup(". ".join([*dict.fromkeys(names), own]))


def _latex(math: Math) -> str:
    return (math.expanded or math.source) if math.notation == "latex" else parse(math).latex
