"""Regular expressions that are compiled at their first use."""

import re
from typing import Any, cast


def regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """A lazy `re.compile`. Compiling all patterns on import would add a fifth to a shell search."""
    return cast(re.Pattern[str], _Uncompiled(pattern, flags))


class _Uncompiled:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        """Each method is kept once it has been looked up, so later calls cost nothing more."""
        value = self.__dict__[name] = getattr(re.compile(self.pattern, self._flags), name)
        return value
