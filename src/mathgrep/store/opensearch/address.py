"""An index's URL, with the credentials set apart so that nothing can show them."""

import os
import re
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import unquote

from mathgrep.errors import Error

_HOST = r"(?:[\w.-]+|\[[\da-f:.]+\])(?::(?:[0-5]?\d{1,4}|6[0-4]\d{3}|65[0-5]\d\d))?"
# A name holds nothing that OpenSearch would read as a list, a pattern or one of its endpoints.
_URL = re.compile(
    rf"(?P<scheme>https?)://(?:(?P<login>.*)@)?(?P<hosts>{_HOST}(?:,{_HOST})*)"
    r"(?P<prefix>(?:/[\w-][\w.-]*)*)/(?P<name>[a-z\d][a-z\d_.-]*)/?",
    re.ASCII,
)


@dataclass(frozen=True)
class Address:
    scheme: str
    hosts: tuple[str, ...]
    prefix: str
    """The path under which a proxy serves the cluster."""
    name: str
    login: tuple[str, str] | None = field(repr=False)

    @classmethod
    def parse(cls, url: str) -> Self:
        if not (parts := _URL.fullmatch(url)):
            # There is no telling which part of such a URL is a password, so none is repeated.
            raise Error(
                "an index's URL is http[s]://HOST:PORT/NAME, where NAME is made of small"
                " letters, digits, `.`, `_` and `-`"
            )
        user, _, password = map(unquote, (parts["login"] or "").partition(":"))
        user = user or os.environ.get("MATHGREP_USER", "")
        password = password or os.environ.get("MATHGREP_PASSWORD", "")
        hosts, login = tuple(parts["hosts"].split(",")), (user, password) if user else None
        return cls(parts["scheme"], hosts, parts["prefix"], parts["name"], login)

    @property
    def nodes(self) -> list[str]:
        return [f"{self.scheme}://{host}{self.prefix}" for host in self.hosts]

    def __str__(self) -> str:
        return f"{self.scheme}://{','.join(self.hosts)}{self.prefix}/{self.name}"
