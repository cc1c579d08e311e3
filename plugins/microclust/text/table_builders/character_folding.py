"""Width, case, style and script folding, and character classes."""

import re
import unicodedata

from anyascii import anyascii
from opencc import OpenCC

from microclust.text.character_tables import DIGIT, HAN, LETTER, SYMBOL

_HAN = re.compile("[〇\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
_INVISIBLE = re.compile(
    "[\u115f\u1160\u3164\uffa0\u2800"  # Hangul fillers and the blank braille cell
    "\u17b4\u17b5\u180b-\u180f\ufe00-\ufe0f"  # variation selectors and inherent vowels
    "\u0300-\u036f\u0483-\u0489\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f"  # accents
    "\u0640\u064b-\u0652]"  # Arabic tatweel and vowel marks
)
_STYLED_LETTER = re.compile(r"LATIN (?:CAPITAL|SMALL) LETTER ([A-Z])$")
# Unicode classifies these as letters, but comments use them as punctuation and filler.
_SYMBOLIC_LETTERS = "丶丨丿乀乁亅灬ヽヾゝゞ〆ℹ"
_convert_to_simplified = OpenCC("t2s").convert


def fold_character(character: str) -> str:
    """Return the canonical form of `character`, which may be empty or several characters."""
    category = unicodedata.category(character)
    if character.isspace():
        return " "
    if category in ("Cc", "Cf", "Cs", "Co") or _INVISIBLE.match(character):
        return ""
    if category == "Cn":
        return character
    if category in ("Nd", "No") and (digits := anyascii(character).strip("(). ")).isdigit():
        is_han = _HAN.search(unicodedata.normalize("NFKC", character))
        if not is_han:
            return digits
    if styled_letter := _STYLED_LETTER.search(unicodedata.name(character, "")):
        return styled_letter[1].lower()
    if character in "™℠ℹ‼⁉":  # NFKC would decompose these symbols and emoji.
        return character
    return "".join(map(_fold_script, unicodedata.normalize("NFKC", character).casefold()))


def _fold_script(character: str) -> str:
    if _HAN.match(character):
        return str(_convert_to_simplified(character))
    if _INVISIBLE.match(character):
        return ""
    if unicodedata.name(character, "").startswith("LATIN"):
        return anyascii(character).lower()
    return character


def classify_character(character: str) -> int:
    """Return the class of a folded character: `SYMBOL`, `HAN`, `DIGIT` or `LETTER`."""
    if character in _SYMBOLIC_LETTERS:
        return SYMBOL
    if _HAN.match(character):
        return HAN
    if "0" <= character <= "9":
        return DIGIT
    return LETTER if unicodedata.category(character)[0] in "LM" else SYMBOL
