"""A cited team wiki, rebuilt each night. The names in `__all__` are public, and every submodule is private."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from nightwiki.errors import NightwikiError, UsageError

if TYPE_CHECKING:
    from nightwiki.memory.api import Memory
    from nightwiki.memory.items import Item, Recalled

__version__ = "0.1.0"
__all__ = ["Item", "Memory", "NightwikiError", "Recalled", "UsageError", "__version__"]


def __getattr__(name: str) -> Any:
    """On demand, so that a command that only reads starts quickly."""
    if name in __all__:
        return getattr(import_module("nightwiki.memory.api"), name)
    raise AttributeError(f"module 'nightwiki' has no attribute {name!r}")
