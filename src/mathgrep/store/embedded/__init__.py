"""The store in a local folder, on tantivy."""

from mathgrep.store.embedded.folder import EmbeddedStore

__all__ = ["EmbeddedStore"]
