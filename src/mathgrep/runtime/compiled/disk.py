"""The disk cache of machine code. It uses only places that other users cannot write to."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from mathgrep.runtime.compiled.permissions import make_trusted_folder, read_trusted

_CHECKSUM_BYTES = 16


def read(name: str) -> Iterator[bytes]:
    """Yield the content of each trusted and undamaged file that is cached under this name."""
    for folder in _folders():
        if stored := read_trusted(folder / name):
            checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if checksum == _checksum(name, content):
                yield content


def write(name: str, content: bytes) -> bool:
    """Cache a file in the first folder that will take it, and tell whether one did."""
    for folder in _folders():
        with suppress(OSError):
            if make_trusted_folder(folder):
                _replace(folder / name, _checksum(name, content) + content)
                if read_trusted(folder / name):  # Some file systems set their own owner or mode.
                    return True
    return False


def _folders() -> Iterator[Path]:
    """Yield the package's bytecode folder, the user's cache folder, and a temporary folder."""
    yield Path(__file__).with_name("__pycache__")
    import platformdirs

    with suppress(RuntimeError):  # The user has no home folder.
        yield platformdirs.user_cache_path("mathgrep")
    if sys.platform != "win32":
        with suppress(FileNotFoundError):  # There is no temporary folder that can be written.
            yield Path(tempfile.gettempdir(), f"mathgrep-{os.geteuid()}")


def _replace(path: Path, content: bytes) -> None:
    """Put a new file in place of the old one, whose owner and mode must not carry over."""
    descriptor, name = tempfile.mkstemp(dir=path.parent)
    temporary = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
        temporary.chmod(0o644)  # What root compiles while an image is built serves every user.
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def _checksum(name: str, content: bytes) -> bytes:
    return blake2b(name.encode() + content, digest_size=_CHECKSUM_BYTES).digest()
