"""Finds Word's elements by local name, since Strict and Transitional files differ in namespace."""

from mathgrep.documents.readers.markup import Element

OFF = (None, "0", "false", "off")
"""The values of a property that is missing or switched off."""


def attribute_of(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if key.endswith(name)), "")


def child_of(element: Element, name: str) -> Element | None:
    return next(element.iterchildren(f"{{*}}{name}"), None)


def value_of(element: Element, name: str, *inner: str) -> str | None:
    """Returns the `val` of the element at a path: "" if it has none, None if it is missing."""
    for child in element.iterchildren(f"{{*}}{name}"):
        if not inner:
            return attribute_of(child, "val")
        if (value := value_of(child, *inner)) is not None:
            return value
    return None


def is_on(element: Element, *path: str) -> bool:
    return value_of(element, *path) not in OFF
