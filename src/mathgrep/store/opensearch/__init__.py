"""The store on an OpenSearch cluster."""

from mathgrep.store.opensearch.address import Address
from mathgrep.store.opensearch.cluster import Cluster
from mathgrep.store.opensearch.layout import OpenSearchStore

__all__ = ["Address", "Cluster", "OpenSearchStore"]
