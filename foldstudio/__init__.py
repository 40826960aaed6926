"""Cross-validation folds that keep each entity whole.

plan = foldstudio.make_folds(frame, group="policy", outcome="claim")
cross_val_score(model, X, y, cv=plan)
"""

from importlib import import_module
from typing import TYPE_CHECKING

from foldstudio.base.errors import InputError
from foldstudio.base.system.icu import load_system_icu
from foldstudio.base.version import __version__

if TYPE_CHECKING:
    from foldstudio.api.cross_validator import BalancedGroupKFold
    from foldstudio.api.folds import Folds
    from foldstudio.api.functions import audit_folds, make_folds, open_project, read_table

__all__ = [
    "BalancedGroupKFold",
    "Folds",
    "InputError",
    "__version__",
    "audit_folds",
    "make_folds",
    "open_project",
    "read_table",
]

load_system_icu()

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Loads the core on first use, so that the window can show before it."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = "cross_validator" if name == "BalancedGroupKFold" else "functions"
        return getattr(import_module(f"foldstudio.api.{module}"), name)
