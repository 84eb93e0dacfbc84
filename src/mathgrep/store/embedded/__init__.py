"""The store in a local folder: rows in tantivy, and distinct formulas in segments beside it."""

from mathgrep.store.embedded.folder import EmbeddedStore
from mathgrep.store.embedded.memory import IN_MEMORY, MemoryStore

__all__ = ["IN_MEMORY", "EmbeddedStore", "MemoryStore"]
