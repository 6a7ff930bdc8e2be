"""Domains. Each folder here that defines PACK is one, and nothing outside it names it."""

import importlib
import pkgutil
from functools import cache

from sketchapp.packs.pack import Pack

DEFAULT = "general"
AUTO = "auto"


@cache
def bundled_packs() -> dict[str, Pack]:
    """By name, in the order of the stroke network's heads."""
    folders = (module.name for module in pkgutil.iter_modules(__path__) if module.ispkg)
    packs: list[Pack] = [importlib.import_module(f"{__name__}.{folder}").PACK for folder in folders]
    return {pack.name: pack for pack in sorted(packs, key=lambda pack: pack.rank)}
