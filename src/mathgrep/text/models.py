"""Where an encoder's files are: in a folder, or in the cache of the Hugging Face hub."""

import zlib
from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from mathgrep.runtime.errors import Error, cause_of
from mathgrep.text.encoder import Encoder

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"

_TOKENIZER = "tokenizer.json"
_NETWORKS = "onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx"
"""The first of these that a model has is used."""
_NEEDED = f"{_TOKENIZER} and one of {', '.join(_NETWORKS)}"
_LIBRARIES = "onnxruntime", "tokenizers", "huggingface_hub"


class Model(NamedTuple):
    """An encoder, as an index records it."""

    checksum: str
    """The files' checksum, which shows whether the index's vectors came from these files."""
    name: str
    """A name on the hub, or the absolute path of a folder."""

    def encoder(self) -> Encoder:
        """Load the model from this machine. This never uses the network."""
        check_libraries()
        if not (files := _files(self.name)):
            raise Error(f"the model {self.name} is missing; `mathgrep index --semantic` gets one")
        checksum, encoder = _loaded(*files)
        if checksum != self.checksum:
            raise Error(f"the model {self.name} has changed; run `mathgrep index --semantic`")
        return encoder


def obtain(name: str) -> Model:
    """The model in this folder, or else of this name on the hub. It is downloaded if need be."""
    check_libraries()
    if Path(name).is_dir() or Path(name).is_absolute() or name.startswith("."):
        name = str(Path(name).resolve())
    elif not _files(name):
        _download(name)
    if not (files := _files(name)):
        raise Error(f"there is no model at {name}; a model needs {_NEEDED}")
    return Model(_loaded(*files)[0], name)


def check_libraries() -> None:
    if not all(map(find_spec, _LIBRARIES)):
        raise Error("--semantic needs `pip install 'mathgrep[semantic]'`, on Python 3.14 or older")


def _files(name: str) -> tuple[Path, Path] | None:
    """The network and the tokenizer, if this machine has both."""
    folder = Path(name)
    if not folder.is_absolute():
        from huggingface_hub.constants import HF_HUB_CACHE

        # The hub's own function for this imports an HTTP client, which takes a tenth of a second.
        cached = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
        try:
            folder = cached / "snapshots" / (cached / "refs/main").read_text().strip()
        except (OSError, ValueError):
            return None
    with suppress(OSError):
        present = [file for file in (_TOKENIZER, *_NETWORKS) if (folder / file).is_file()]
        if network := _network_among(present):
            return folder / network, folder / _TOKENIZER
    return None


def _network_among(files: Collection[str]) -> str | None:
    return next((one for one in _NETWORKS if one in files), None) if _TOKENIZER in files else None


def _download(name: str) -> None:
    from huggingface_hub import hf_hub_download, list_repo_files

    try:
        if network := _network_among(list_repo_files(name)):
            for file in _TOKENIZER, network:
                hf_hub_download(name, file)
    except Exception as problem:  # The hub's errors and its HTTP client's have no common class.
        cause = cause_of(problem).partition("\n")[0]
        raise Error(f"{name} is no folder, and cannot be downloaded ({cause})") from None


def _loaded(network: Path, tokenizer: Path) -> tuple[str, Encoder]:
    """The files' checksum and their encoder, which is kept until they change."""
    try:
        states = [file.stat() for file in (network, tokenizer)]
        return _load(network, tokenizer, tuple((one.st_size, one.st_mtime_ns) for one in states))
    except OSError as problem:
        raise Error(f"cannot read the model {network} ({cause_of(problem)})") from None


@lru_cache(2)
def _load(network: Path, tokenizer: Path, _version: object) -> tuple[str, Encoder]:
    checksum = "".join(f"{zlib.crc32(file.read_bytes()):08x}" for file in (network, tokenizer))
    return checksum, Encoder(network, tokenizer)
