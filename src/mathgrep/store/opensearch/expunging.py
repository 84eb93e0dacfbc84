"""Has the cluster merge removed documents off its disks.

Lucene only marks a deleted row. OpenSearch keeps it even through a merge until the shard's
retention lease has moved on, which it does every 30 seconds and on no request. So a removal leaves
a reminder, on which a later update acts.
"""

import logging
import secrets
import time

from mathgrep.runtime.errors import Error
from mathgrep.store.opensearch import engine
from mathgrep.store.opensearch.cluster import WRITING, Cluster
from mathgrep.store.opensearch.engine import REMOVAL, deletion, having, key_of_hit

_RETAINED_SECONDS = 60
_ONCE = WRITING._replace(retrying=0)
_ANY_SHARE = {"merge.policy.expunge_deletes_allowed": 0}
"""By default, a segment is left alone until a tenth of its rows are deleted."""


def reminder() -> bytes:
    """The action that notes a removal."""
    return engine.writing(REMOVAL, secrets.randbits(63), time.time())


def expunge(cluster: Cluster) -> None:
    """Act on the reminders that are due. If that fails they stay, and the update still holds."""
    reminders = engine.scan(cluster, engine.select(having("kind", REMOVAL.name), "value"))
    latest = time.time() - _RETAINED_SECONDS
    if not (due := [hit for hit in reminders if engine.value_of(REMOVAL, hit) <= latest]):
        return
    try:
        cluster.request("PUT", "/_settings", _ANY_SHARE, _ONCE)
        # The old files last as long as the translog, a searcher or a commit refers to them.
        flush = "/_flush?force=true"
        for path in flush, "/_forcemerge?only_expunge_deletes=true", "/_refresh", flush:
            cluster.request("POST", path, patience=_ONCE)
    except Error as failure:
        message = (
            "removed text may still be on the cluster's disks; the next update tries again: %s"
        )
        logging.getLogger("mathgrep").warning(message, failure)
    else:
        cluster.write(deletion(key_of_hit(hit)) for hit in due)
        cluster.refresh()
