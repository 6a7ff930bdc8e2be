"""Domains. Each is a folder here that defines PACK, or an installed package that names one by entry point."""

import importlib
import pkgutil
from functools import cache
from pathlib import Path

from sketchapp.packs.outside import Found, find_outside_packs
from sketchapp.packs.pack import GROUPS, Pack

DEFAULT = "general"
AUTO = "auto"


@cache
def bundled_packs() -> dict[str, Pack]:
    """By name, in order of rank."""
    folders = (module.name for module in pkgutil.iter_modules(__path__) if module.ispkg)
    modules = (importlib.import_module(f"{__name__}.{folder}") for folder in folders)
    packs: list[Pack] = [module.PACK for module in modules if hasattr(module, "PACK")]
    return {pack.name: pack for pack in sorted(packs, key=lambda pack: pack.rank)}


@cache
def _outside() -> Found:
    return find_outside_packs(taken={AUTO, *bundled_packs()})


def installed_packs() -> dict[str, Pack]:
    """Bundled packs and other people's, by name, in the order that they are listed in."""
    packs = (*bundled_packs().values(), *_outside().packs)
    return {pack.name: pack for pack in sorted(packs, key=lambda pack: (GROUPS.index(pack.group), pack.rank))}


def broken_packs() -> dict[str, str]:
    """Why each of the installed packs that cannot be used cannot."""
    return _outside().faults


def has_own_head(pack: Pack) -> bool:
    """A head bears the name of the pack that it was trained for. Any other pack that uses it borrows it."""
    return Path(pack.vocabulary.head).name == pack.name


def packs_with_heads() -> dict[str, Pack]:
    """In the order of the stroke network's heads."""
    return {pack.name: pack for pack in (*bundled_packs().values(), *_outside().packs) if has_own_head(pack)}
