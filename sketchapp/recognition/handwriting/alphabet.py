"""What the handwriting network can write, and how any spelling is put in those terms."""

import string

from sketchapp.notation import MARKS, STRUCTURE, spelling_of

GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
SIGNS = "∫∮∞∂∇±×÷·∘•⊕⊗⊙≤≥≠≈≡≅∝∈∉⊂⊆⊃⊇∪∩∅∀∃¬∧∨⊥⊢⊨∴→←↔⇒⇐⇔↦↑↓↳⟨⟩⌊⌋⌈⌉∠✓ℕℤℚℝℂ"
UNKNOWN = "\ufffd"  # a letter of another script, or a sign that has no class of its own
# Class 0 is the CTC blank, and these follow it.
ALPHABET = (
    " " + string.digits + string.ascii_letters + string.punctuation
    + MARKS + STRUCTURE + GREEK + SIGNS + "ßœ¿¡º" + UNKNOWN
)  # fmt: skip
CLASS_OF = {character: at for at, character in enumerate(ALPHABET, 1)}

# Characters that no pen can tell from another.
_LOOKALIKES = str.maketrans(
    dict(zip("−–—’‘′“”„⋅∙∼∑∏∆ϵϕµ∗∣°≃↪⊤ς⋃⋂", "---'''\"\"\"··~ΣΠΔεφμ*|º≅↳Ts∪∩", strict=True))
    | dict(zip("οΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "oABEZHIKMNOPTYX", strict=True))
    | dict(zip("аеорсухАВЕКМНОРСТХ", "aeopcyxABEKMHOPCTX", strict=True))
    | {"…": "...", "Œ": "OE", "Æ": "AE", "æ": "ae"}
)


def readable_spelling(text: str) -> str:
    """The spelling that the network should give for this text."""
    spelling = spelling_of(text).translate(_LOOKALIKES)
    return "".join(character if character in CLASS_OF else UNKNOWN for character in spelling)
