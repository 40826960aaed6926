"""Turns keyword arguments into settings, and suggests the right name for a misspelled one."""

import difflib
from collections.abc import Mapping
from typing import Any, TypeVar

from foldstudio.base.errors import InputError
from foldstudio.base.settings.declaration import Declared

Kind = TypeVar("Kind", bound=Declared)


def settings_from(kind: type[Kind], keywords: Mapping[str, Any]) -> Kind:
    known = kind.declarations()
    for name in keywords:
        if name not in known:
            near = difflib.get_close_matches(name, known, n=1)
            hint = f"Did you mean {near[0]}?" if near else f"The settings are {', '.join(known)}."
            raise InputError(f"There is no setting {name}. {hint}")
    return kind(**keywords)
