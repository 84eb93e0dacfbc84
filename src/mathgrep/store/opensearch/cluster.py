"""Sends requests to one index. A transient failure is retried, and a partial reply is an error."""

import os
import random
import ssl
import time
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from typing import Any, NamedTuple, Self

import msgspec
import opensearchpy
from urllib3 import Timeout, make_headers

from mathgrep.runtime.errors import Error, about
from mathgrep.store.opensearch.address import Address

Json = dict[str, Any]


class Patience(NamedTuple):
    """How many seconds to wait for one reply, and for how many seconds to keep trying."""

    reply: float
    retrying: float


GREETING = Patience(reply=5, retrying=1)
READING = Patience(reply=30, retrying=5)
WRITING = Patience(reply=60, retrying=120)
"""This is long enough for a cluster to elect a manager and promote a replica."""

_CONNECT_SECONDS = 3
_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 5
_CONNECTIONS = 16
_SEARCH = "/_msearch?pre_filter_shard_size=10000"
"""Rows are spread at random, so asking the shards first whether they can match saves nothing."""
NO_PIPELINE = "pipeline=_none"
"""Lets a write bypass the missing default pipeline that an upgrade sets to block older releases."""
_BULK = f"/_bulk?{NO_PIPELINE}&filter_path=errors,items.*.status,items.*.error"
_BULK_BYTES = 4 << 20
_FORBIDDEN, _CONFLICT, _BUSY, _SERVER_FAULT = 403, 409, 429, 500

encode = msgspec.json.Encoder().encode


class RefusedError(Error):
    """The cluster answered, and asking again would not change its answer."""

    def __init__(self, message: str, kind: str) -> None:
        super().__init__(message)
        self.kind = kind


class _TransientError(Error):
    """The cluster is busy, or is recovering from the loss of a node."""


class _Serializer(opensearchpy.JSONSerializer):
    def loads(self, s: str) -> Any:
        return msgspec.json.decode(s)

    def dumps(self, data: Any) -> Any:
        return data if isinstance(data, bytes) else encode(data)


class Cluster:
    def __init__(self, address: Address, ca: str | os.PathLike[str] | None = None) -> None:
        self.address = address
        self._before_write: Callable[[], None] = lambda: None
        tls: Json = {}
        if address.scheme == "https":
            with about(f"the certificate authority {ca}"):
                tls["ssl_context"] = ssl.create_default_context(cafile=ca)
        self._transport = opensearchpy.OpenSearch(
            address.nodes,
            headers=make_headers(basic_auth=address.login, basic_auth_encoding="utf-8"),
            serializer=_Serializer(),
            pool_maxsize=_CONNECTIONS,
            # The client only moves on to the next node. Waiting and trying again is done here.
            max_retries=len(address.nodes) - 1,
            retry_on_timeout=True,
            retry_on_status=(),
            **tls,
        ).transport

    def checking_before_writes(self, check: Callable[[], None]) -> Self:
        """The same cluster, which calls `check` before each attempt to change the index."""
        checking = copy(self)
        checking._before_write = check
        return checking

    def request(
        self, method: str, path: str = "", body: Any = None, patience: Patience = READING
    ) -> Json:
        """`path` follows the index's name. Every request of this store is safe to repeat."""
        pauses = _pauses(time.monotonic() + patience.retrying)
        while True:
            if method == "PUT" or path == _BULK:
                self._before_write()
            try:
                reply = self._send(method, path, body, patience)
                if method == "POST":  # Only these replies report on shards.
                    for part in reply.get("responses") or reply.get("docs") or [reply]:
                        self._check(part)
                return reply
            except _TransientError:
                if not next(pauses, False):
                    raise

    def search(self, *bodies: Json, headers: Iterable[Json] = ()) -> list[Json]:
        """Run several searches in one round trip."""
        pairs = zip(headers or [{}] * len(bodies), bodies, strict=True)
        lines = b"".join(encode(line) + b"\n" for pair in pairs for line in pair)
        replies: list[Json] = self.request("POST", _SEARCH, lines)["responses"] if lines else []
        return replies

    def search_each_shard(self, body: Json, shards: int) -> list[Json]:
        """Run one search on each shard by itself."""
        each = [{"preference": f"_shards:{shard}"} for shard in range(shards)]
        return self.search(*[body] * shards, headers=each)

    def refresh(self) -> None:
        """Let searches see all that has been written."""
        self.request("POST", "/_refresh", patience=WRITING)

    def write(self, actions: Iterable[bytes]) -> None:
        """Send these bulk actions. When this returns, all of them are on disk."""
        batch, size = [], 0
        for action in actions:
            batch.append(action)
            size += len(action)
            if size >= _BULK_BYTES:
                self._bulk(batch)
                batch, size = [], 0
        self._bulk(batch)

    def _bulk(self, actions: Sequence[bytes]) -> None:
        """Send a bulk request and retry its failed items. Its status is 200 even if items fail."""
        pauses = _pauses(time.monotonic() + WRITING.retrying)
        while actions:
            reply = self.request("POST", _BULK, b"".join(actions), WRITING)
            if not reply["errors"]:
                return
            again = []
            for action, item in zip(actions, reply["items"], strict=True):
                (outcome,) = item.values()
                # Only a conditional delete has a conflict, and it means that the row is to stay.
                if "error" in outcome and outcome["status"] != _CONFLICT:
                    failure = self._failure(outcome["status"], outcome)
                    if not isinstance(failure, _TransientError):
                        raise failure
                    again.append(action)
            if again and not next(pauses, False):
                raise failure
            actions = again

    def _send(self, method: str, path: str, body: Any, patience: Patience) -> Json:
        timeout = Timeout(connect=_CONNECT_SECONDS, read=patience.reply)
        try:
            reply = self._transport.perform_request(
                method, f"/{self.address.name}{path}", {"request_timeout": timeout}, body
            )
        # No cause is chained: the client's errors can hold what a server echoed.
        except opensearchpy.SSLError as failure:
            if "WRONG_VERSION_NUMBER" in str(failure.error):
                raise Error(f"{self.address} does not speak TLS; try http:// in its URL") from None
            raise Error(
                f"no trusted connection to {self.address} ({_one_line(failure.error)});"
                " name a private certificate authority in MATHGREP_CA"
            ) from None
        except opensearchpy.ConnectionError as failure:
            cause = "no answer" if "timed out" in str(failure.error) else "the connection failed"
            raise _TransientError(f"cannot reach OpenSearch at {self.address}: {cause}") from None
        except opensearchpy.TransportError as failure:
            raise self._failure(int(failure.status_code), failure.info) from None
        except (opensearchpy.SerializationError, msgspec.DecodeError):
            reply = None
        if not isinstance(reply, dict):
            raise Error(f"the server at {self.address} is not OpenSearch")
        return reply

    def _check(self, reply: Json) -> None:
        """Refuse a partial reply, which OpenSearch gives when it cannot reach every shard."""
        if "error" in reply:
            raise self._failure(reply.get("status", _SERVER_FAULT), reply)
        shards = reply.get("_shards", {})
        is_short = "hits" in reply and shards["successful"] < shards["total"]
        if is_short or shards.get("failed") or reply.get("timed_out"):
            kinds = {one["reason"]["type"] for one in shards.get("failures", ())}
            cause = _one_line(", ".join(sorted(kinds))) or "check the cluster's health"
            raise _TransientError(f"a shard of {self.address} did not answer: {cause}")

    def _failure(self, status: int, reply: object) -> Error:
        error = reply.get("error") if isinstance(reply, dict) else None
        cause = (error.get("root_cause") or [error])[0] if isinstance(error, dict) else {}
        kind, reason = cause.get("type", ""), cause.get("reason") or ""
        if status in (401, 403) and "cluster_block" not in str(reply):
            return self._refusal(status, reason or _plain_reason(reply))
        if kind == "index_not_found_exception":
            return RefusedError(
                f"no index at {self.address}; `mathgrep index PATH` makes one", kind
            )
        message = _one_line(f"{self.address} answered {status} {kind} {self._masked(reason)}")
        is_transient = status == _BUSY or status >= _SERVER_FAULT
        return _TransientError(message) if is_transient else RefusedError(message, kind)

    def _refusal(self, status: int, reason: str) -> RefusedError:
        """A 403 names the right that is missing. The text of a 401 could only echo credentials."""
        detail = _one_line(self._masked(reason)) if status == _FORBIDDEN else ""
        advice = "give a user that may use this index in MATHGREP_USER and MATHGREP_PASSWORD"
        message = f"{self.address} refused access ({status}{detail and ': '}{detail}); {advice}"
        return RefusedError(message, "security_exception")

    def _masked(self, text: str) -> str:
        if self.address.password:
            encoded = b64encode(f"{self.address.login}".encode()).decode()
            return text.replace(encoded, "…").replace(self.address.password, "…")
        return text


def _plain_reason(reply: object) -> str:
    """The reason in a reply that is not shaped as OpenSearch's errors are, such as a gateway's."""
    fields = reply if isinstance(reply, dict) else {}
    reasons = (fields.get(name) for name in ("error", "message", "Message"))
    return next((reason for reason in reasons if isinstance(reason, str)), "")


def _pauses(deadline: float) -> Iterator[bool]:
    """Each step waits about twice as long as the last, until the deadline."""
    pause = _FIRST_PAUSE
    while time.monotonic() + pause < deadline:
        time.sleep(random.uniform(pause / 2, pause))  # Jitter keeps writers' retries apart.
        pause = min(2 * pause, _LONGEST_PAUSE)
        yield True


def _one_line(text: object) -> str:
    return " ".join(str(text).split())[:300]
