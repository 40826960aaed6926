"""Provides caches that never make one thread wait for another."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Generic, Self, TypeVar, cast, overload

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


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


def cached_method(compute: F) -> F:
    """Keep a function's result for each set of further arguments, for as long as its first argument lives."""

    @wraps(compute)
    def method(instance: object, *key: object) -> object:
        kept = vars(instance).setdefault(f"_results_of_{compute.__name__}", {})
        return kept[key] if key in kept else kept.setdefault(key, compute(instance, *key))

    return cast(F, method)
