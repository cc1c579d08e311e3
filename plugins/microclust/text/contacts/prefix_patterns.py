"""Patterns for the keywords that precede a contact (扣扣, 薇❤, call), with their obfuscations."""

from functools import cache

import numpy as np

from microclust.text.contacts.links import BOUNDARY
from microclust.text.table_cache import load_character_tables

# Common substitutes for 加, 微, 信 and 扣. Rare ones are derived from their pronunciation.
COMMON_SUBSTITUTES = {
    "加": "咖佳嘉茄➕",
    "微": "威维唯惟围卫徽徵巍魏",
    "信": "芯新心欣辛星",
    "扣": "抠寇",
}
SYMBOL_REPLACEMENTS = {
    "🐧": "qq",
    "🛰": "微信",
    "☎": "电话",
    "📞": "电话",
    "📱": "电话",
    "∨": "v",
    "×": "|",
}
SYMBOL = "[ -~--a-z0-9|]"

# A symbol may follow any letter of these names: "te le gr am", "what'sapp".
TELEGRAM, WHATSAPP, WECHAT = (
    "[ .*_'~-]?".join(name) for name in ("telegram", "whatsapp", "wechat")
)
SEARCH_KEYWORD = "搜索?"

KEYWORDS = {
    "wechat": rf"(?:微|{BOUNDARY}[vw]|\\/){SYMBOL}{{0,2}}(?:信|[亻彳~]言)|{BOUNDARY}[vw][ .]?x"
    rf"|绿色?泡泡|{SEARCH_KEYWORD}|{WECHAT}"
    rf"|wei+ ?xin|[+加]{SYMBOL}?我?{SYMBOL}?(?:微|wei|v|\\/)|微|{BOUNDARY}v|\\/:",
    "qq": rf"[q扣]{SYMBOL}?[q扣]|企鹅|球球|秋秋|kou ?kou|{BOUNDARY}q|[扣群裙]|加我",
    "telegram": rf"{TELEGRAM}|{BOUNDARY}tg|电报|纸飞机",
    "phone": f"电话|手机|热线|致电|来电|拨打|联系|咨询|详询|客服|{WHATSAPP}"
    rf"|{BOUNDARY}(?:tel|phone|mobile|call|text|sms|dial|contact)",
}
FILLER = "号码?|[账帐]号|公众号|同号|方式|联系|咨询|客服|搜索?|[是为我群请加]"
ENGLISH_FILLER = "id|is|me|us|at|on|now|number|no"
GAP_TOKEN = f"(?:{FILLER}|(?:{ENGLISH_FILLER}){BOUNDARY}|{SYMBOL})"
# The text allowed between a keyword and its contact: a label with a colon, filler and symbols.
GAP = rf"(?:[一-鿿]{{2,4}}:)?{GAP_TOKEN}*?"


@cache
def build_substitutions() -> dict[str, str]:
    """Map each substitute for 加, 微, 信 or 扣 to the character that it replaces."""
    # GB 2312 lists the 3,755 most common characters in these rows.
    common_characters = bytes(
        byte for row in range(0xB0, 0xD8) for cell in range(0xA1, 0xFF) for byte in (row, cell)
    ).decode("gb2312", "ignore")
    sound_hashes = load_character_tables().sound_hashes[:0xA000]
    substitutions: dict[str, str] = {}
    for original, substitutes in COMMON_SUBSTITUTES.items():
        homophones = map(chr, np.flatnonzero(sound_hashes == sound_hashes[ord(original)]))
        rare_homophones = [
            character
            for character in homophones
            if character not in common_characters and not character.isascii()
        ]
        substitutions |= dict.fromkeys([*substitutes, *rare_homophones], original)
    return substitutions


@cache
def build_latin_homoglyphs() -> dict[str, str]:
    """Map Greek and Cyrillic homoglyphs to Latin letters."""
    pronunciations = load_character_tables().pronunciations
    letters = {chr(code): pronunciations[code].decode() for code in range(0x370, 0x530)}
    return {letter: latin for letter, latin in letters.items() if len(latin) == 1}


@cache
def build_id_prefilter() -> str:
    """Return a pattern for raw text that may contain an id: the end of a keyword, then letters."""
    substitutes = "".join(
        substitute for substitute, original in build_substitutions().items() if original in "微信"
    )
    return (
        rf"(?:[微信言号號码碼报報机機是泡🛰搜索{substitutes}]|\\/|[+加] ?[vV]"
        r"|(?i-u:[vw][ .]?x|xin|wei)|(?i-u:\bv)[^a-zA-Z ])"
        r"(?:[一-鿿]+[:：])?[^a-zA-Z一-鿿]*[a-zA-Z][ -~]{4}"
        rf"|(?i-u:{WECHAT}|{TELEGRAM}|\btg\b)|[(（的]微信"
    )
