"""Stretches of a text, or of any other sequence."""

from typing import TypeAlias

Span: TypeAlias = tuple[int, int]  # Half-open.


def overlap(a: Span, b: Span) -> bool:
    return a[0] < b[1] and b[0] < a[1]


def contains(outer: Span, inner: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def moved(span: Span, position: int, growth: int) -> Span:
    """Where it lies once the text that ends at `position` has become `growth` longer."""
    start, end = span
    return start + growth * (start >= position), end + growth * (end >= position)


class TakenText:
    """The characters of a text that matches have used up."""

    def __init__(self, text: str) -> None:
        self._marks = bytearray(len(text))

    def is_free(self, span: Span) -> bool:
        return self._marks.find(1, *span) < 0

    def claim(self, span: Span) -> bool:
        if not self.is_free(span):
            return False
        self._marks[span[0] : span[1]] = b"\1" * (span[1] - span[0])
        return True
