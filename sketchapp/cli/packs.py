"""The packs command."""

import argparse
from pathlib import Path

from sketchapp.engine.replacing import check_free, check_replaceable
from sketchapp.errors import SketchError
from sketchapp.formats.importing import format_of
from sketchapp.learning.pack_file import SUFFIX, install_pack, pack_path, read_pack, user_pack_names
from sketchapp.learning.sharing import export_pack
from sketchapp.packs import broken_packs, installed_packs


def run_packs(options: argparse.Namespace) -> None:
    """Adds or exports one of the user's packs, or lists every pack."""
    if options.add:
        print(f"Added the pack {install_pack(options.add)}")
    elif options.export:
        name, target = options.export
        if name not in user_pack_names():
            raise SketchError(f"you have no pack called {name!r}")
        check_free(Path(target), options.force)
        check_replaceable(Path(target), options.force, [pack_path(name)])
        if suffix := format_of(Path(target)):
            raise SketchError(f"{target}: a pack is no {suffix} file; give it a name that ends in {SUFFIX}")
        export_pack(name, Path(target))
    else:
        for name, pack in installed_packs().items():
            print(f"{name:<11} {pack.summary} Exports {' '.join(pack.exports)}")
        for name, fault in broken_packs().items():
            print(f"{name:<11} {fault[0].upper()}{fault[1:]}")
        for name in user_pack_names():
            try:
                labels = sorted(
                    {item.label for page in read_pack(pack_path(name)).pages for item in page.labels if item.label}
                )
                print(f"{name:<11} Your own symbols: {', '.join(labels)}")
            except SketchError as error:
                print(f"{name:<11} Cannot be used: {error}")
