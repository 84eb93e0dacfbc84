"""Reads indexes of earlier formats, and replaces them safely with indexes of the current one.

A store knows no mathematics, so the caller does the rebuilding. This package provides the old
documents, a place to write the new rows, and the commit.
"""

from mathgrep.store.embedded import EmbeddedStore
from mathgrep.store.migrations.folder import FolderMigration
from mathgrep.store.migrations.protocol import Migration, OldIndex
from mathgrep.store.protocol import Store

__all__ = ["Migration", "OldIndex", "migration_of"]


def migration_of(store: Store) -> Migration:
    """The migration for a store in a folder or on OpenSearch."""
    if isinstance(store, EmbeddedStore):
        return FolderMigration(store.folder)
    # These need the optional OpenSearch client.
    from mathgrep.store.migrations.opensearch import OpenSearchMigration
    from mathgrep.store.opensearch import OpenSearchStore

    assert isinstance(store, OpenSearchStore)
    return OpenSearchMigration(store.cluster)
