"""An index's URL, with the credentials set apart so that nothing can show them."""

import os
import re
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import unquote, urlsplit

from mathgrep.runtime.errors import Error

_USUAL_PORTS = {"http": 80, "https": 443}
_HOST = r"(?:[\w.-]+|\[[\da-f:.]+\])(?::\d+)?"
# NAME excludes the characters that OpenSearch would read as a list, a pattern or an endpoint.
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
    user: str = field(repr=False)
    password: str = field(repr=False)

    @classmethod
    def parse(cls, url: str) -> Self:
        parts = _URL.fullmatch(url)
        if not parts or not all(map(_is_host, hosts := tuple(parts["hosts"].split(",")))):
            # Any part of a malformed URL could be a password, so the message repeats none of it.
            raise Error(
                "an index's URL is http[s]://HOST:PORT/NAME, where NAME is made of"
                " lower-case letters, digits, `.`, `_` and `-`"
            )
        user, _, password = map(unquote, (parts["login"] or "").partition(":"))
        user = user or os.environ.get("MATHGREP_USER", "")
        password = password or os.environ.get("MATHGREP_PASSWORD", "")
        return cls(parts["scheme"], hosts, parts["prefix"], parts["name"], user, password)

    @property
    def login(self) -> str | None:
        return f"{self.user}:{self.password}" if self.user else None

    @property
    def nodes(self) -> list[str]:
        """Each has a port, because the client would take 9200 where a URL means 80."""
        usual = f":{_USUAL_PORTS[self.scheme]}"
        hosts = (host if urlsplit(f"//{host}").port else host + usual for host in self.hosts)
        return [f"{self.scheme}://{host}{self.prefix}" for host in hosts]

    def __str__(self) -> str:
        return f"{self.scheme}://{','.join(self.hosts)}{self.prefix}/{self.name}"


def _is_host(host: str) -> bool:
    try:
        return urlsplit(f"//{host}").port != 0
    except ValueError:
        return False
