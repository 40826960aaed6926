"""Provides a cached property that never makes one thread wait for another."""

from collections.abc import Callable
from typing import Any, Generic, Self, TypeVar, overload

T = TypeVar("T")


class cached_property(Generic[T]):
    """Computes a value on first use. Threads that ask at once each compute it, and all get the first result.

    On Python 3.11 the one in functools holds a lock for all instances, so scoring one study would hold up every other.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...

    @overload
    def __get__(self, instance: object, owner: type) -> T: ...

    def __get__(self, instance: object, owner: type) -> Self | T:
        if instance is None:
            return self
        value: T = vars(instance).setdefault(self._compute.__name__, self._compute(instance))
        return value
