"""The labels that the network is trained to give: each bundled pack's symbols and their roles."""

from sketchapp.packs import bundled_packs

VOCABULARIES = {
    name: {label: symbol.role for label, symbol in pack.vocabulary.symbols.items()}
    for name, pack in bundled_packs().items()
}
