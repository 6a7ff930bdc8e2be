"""Where each character usually stands on its line, in the height of a capital."""

SMALL_LETTERS, TALL_LETTERS, HANGING_LETTERS = "acemnorsuvwxzαεικνπστυω", "bdhklδθλ", "gpqyγημρχ"
OPERATORS = "+<>±×÷⊕⊗⊙≤≥≠≡≅∈∉⊂⊆⊃⊇∪∩∧∨"
# Where each character stands, as (top, bottom) above the baseline in capital heights.
_ZONES = {
    SMALL_LETTERS: (0.58, 0.0), HANGING_LETTERS: (0.58, -0.45), "i": (0.88, 0.0), "j¿¡": (0.85, -0.45), "t": (0.9, 0.0),
    "fβζξφψ": (1.0, -0.22), "Q": (1.0, -0.08), "()[]{}|/\\$⟨⟩⌊⌋⌈⌉": (1.08, -0.12), ",": (0.12, -0.22),
    ";": (0.55, -0.22), ":": (0.58, 0.02), "'\"`": (1.1, 0.78), "^º": (1.05, 0.62), "*": (0.85, 0.25),
    OPERATORS: (0.77, 0.08), "∫∮": (1.5, -0.45), "∘": (0.55, 0.25), "•": (0.55, 0.3),
}  # fmt: skip
ZONES = {character: zone for characters, zone in _ZONES.items() for character in characters}
# Flat marks are sized by their width: (width, height of the middle).
FLAT = {
    ".": (0.07, 0.03), "·": (0.07, 0.42), "-": (0.5, 0.42), "_": (0.65, -0.06), "=": (0.58, 0.42), "~": (0.6, 0.45),
    "≈": (0.65, 0.42), "¬": (0.6, 0.5), "∞": (0.95, 0.35), "∝": (0.8, 0.35), **dict.fromkeys("→←↔⇒⇐⇔↦", (1.15, 0.42)),
}  # fmt: skip


def zone_of(text: str) -> tuple[float, float]:
    """How high and how low these characters usually reach."""
    tops, bottoms = zip(*(ZONES.get(character, (1.0, 0.0)) for character in text), strict=True)
    return max(tops), min(bottoms)
