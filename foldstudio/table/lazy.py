"""Provides a sequence whose items are made when they are first asked for."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeVar, overload

T = TypeVar("T")


class Lazy(Sequence[T]):
    def __init__(self, length: int, make: Callable[[int], T]) -> None:
        self._positions = range(length)
        self._make = cache(make)

    def __len__(self) -> int:
        return len(self._positions)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        if isinstance(index, slice):
            return [self._make(position) for position in self._positions[index]]
        return self._make(self._positions[index])
