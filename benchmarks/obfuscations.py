"""Obfuscations that spammers apply to a text, written independently of microclust's tables."""

import string
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from random import Random

from opencc import OpenCC
from pypinyin import lazy_pinyin

type Obfuscation = Callable[[str, Random], str]

HOMOGLYPHS = dict(
    zip(
        "微日工力口人入己未天士免费钱账资员群赚领aceopxy",
        "徽曰エカロ亼λ已末夭土兔曊銭胀姿圆裙賺岭асеорху",
        strict=True,
    )
)
CHARACTER_COMPONENTS = {
    "信": "亻言",
    "加": "力口",
    "好": "女子",
    "钱": "钅戋",
    "的": "白勺",
    "作": "亻乍",
    "都": "者阝",
}
DIGIT_STYLES = ["⓪①②③④⑤⑥⑦⑧⑨", "⓿❶❷❸❹❺❻❼❽❾", "零壹贰叁肆伍陆柒捌玖", "０１２３４５６７８９"]
LETTER_STYLES = [0x24D0, 0xFF41, 0x1D41A, 0x1F150]
"""The code point of the letter a in each styled alphabet."""
SYMBOLS = "*~·_|/★♥❤✨丶"
INVISIBLE_CHARACTERS = "\u200b\u200c\u2062\u3164"
GB2312_CHARACTERS = [
    character
    for character in map(chr, range(0x4E00, 0xA000))
    if character.encode("gb2312", "ignore")
]


def substitute_homophones(text: str, rng: Random) -> str:
    homophones = _build_homophone_table()
    return _replace_randomly(text, rng, 0.2, lambda char: rng.choice(homophones.get(char, char)))


def substitute_homoglyphs(text: str, rng: Random) -> str:
    return _replace_randomly(text, rng, 0.4, lambda char: HOMOGLYPHS.get(char, char))


def substitute_pinyin(text: str, rng: Random) -> str:
    return _replace_randomly(text, rng, 0.1, lambda char: lazy_pinyin(char)[0])


def split_characters(text: str, rng: Random) -> str:
    return _replace_randomly(text, rng, 0.7, lambda char: CHARACTER_COMPONENTS.get(char, char))


def convert_to_traditional(text: str, _rng: Random) -> str:
    return _load_traditional_converter().convert(text)


def style_alphanumerics(text: str, rng: Random) -> str:
    digits, first_letter = rng.choice(DIGIT_STYLES), rng.choice(LETTER_STYLES)
    letters = "".join(map(chr, range(first_letter, first_letter + 26)))
    styled = dict(zip(string.digits + string.ascii_lowercase, digits + letters, strict=True))
    return _replace_randomly(text, rng, 0.7, lambda char: styled.get(char, char))


def insert_symbols(text: str, rng: Random) -> str:
    """Insert symbols between English words, and between any Chinese characters."""
    return _replace_randomly(
        text, rng, 0.2, lambda char: char if "!" <= char <= "~" else char + rng.choice(SYMBOLS)
    )


def insert_invisible_characters(text: str, rng: Random) -> str:
    return _replace_randomly(text, rng, 0.2, lambda char: char + rng.choice(INVISIBLE_CHARACTERS))


def append_random_suffix(text: str, rng: Random) -> str:
    alphabets = [string.ascii_letters, string.ascii_letters + string.digits, GB2312_CHARACTERS]
    return f"{text} {''.join(rng.choices(rng.choice(alphabets), k=rng.randint(2, 5)))}"


OBFUSCATIONS: list[Obfuscation] = [
    substitute_homophones,
    substitute_homoglyphs,
    substitute_pinyin,
    split_characters,
    convert_to_traditional,
    style_alphanumerics,
    insert_symbols,
    insert_invisible_characters,
    append_random_suffix,
]


def obfuscate_text(text: str, obfuscations: Iterable[Obfuscation], rng: Random) -> str:
    """Apply `obfuscations` in the order of `OBFUSCATIONS`."""
    for obfuscate in sorted(obfuscations, key=OBFUSCATIONS.index):
        text = obfuscate(text, rng)
    return text


def _replace_randomly(
    text: str, rng: Random, probability: float, replace: Callable[[str], str]
) -> str:
    return "".join(replace(char) if rng.random() < probability else char for char in text)


@cache
def _build_homophone_table() -> dict[str, list[str]]:
    characters_by_pinyin = defaultdict(list)
    for character in GB2312_CHARACTERS:
        characters_by_pinyin[lazy_pinyin(character)[0]].append(character)
    return {character: group for group in characters_by_pinyin.values() for character in group}


@cache
def _load_traditional_converter() -> OpenCC:
    return OpenCC("s2t")
