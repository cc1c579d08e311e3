"""Extracts phone numbers, QQ numbers, and WeChat and Telegram ids.

Digits alone are ambiguous, so most are classified by the keyword before them: 扣扣, 薇❤, call.
"""

from string import ascii_uppercase

import polars as pl

from microclust.text.contacts.links import BOUNDARY, IP
from microclust.text.contacts.prefix_patterns import (
    GAP,
    GAP_TOKEN,
    KEYWORDS,
    SEARCH_KEYWORD,
    SYMBOL_REPLACEMENTS,
    build_id_prefilter,
    build_substitutions,
)

NUMERALS = dict(
    zip("零〇一幺二三四五六七八九壹贰叁肆伍陆柒捌玖", "001123456789123456789", strict=True)
)
# Folding has lower-cased all other letters. This is faster than `to_lowercase` on Chinese text.
ASCII_LOWERCASE = {letter: letter.lower() for letter in ascii_uppercase}

KEYWORD = "|".join(KEYWORDS.values())
SEPARATOR = "[ -~--a-z0-9|:;/%$=#&]{1,3}"
NUMBER_END = f"(?:{BOUNDARY}|[a-z])"
# A mobile number has a fixed length, so it may have separators anywhere, o for 0 and l for 1.
MOBILE = (
    rf"(?:(?:\+|00)?86[ -]?)?1(?:{SEPARATOR})?[3-9](?:(?:{SEPARATOR})?[0-9]|[ol]){{9}}{NUMBER_END}"
)
INTERNATIONAL = r"(?:\+|00)[0-9]{1,3}[ -][0-9]{9,12}"
NUMBER = (
    rf"{MOBILE}|{INTERNATIONAL}|\+?[0-9]{{8,}}"
    rf"|\+?\(?[0-9]{{1,7}}(?:{SEPARATOR}[0-9]{{1,8}})*{NUMBER_END}"
)
ID = rf"(?:[a-z][a-z0-9_-]{{4,}}|[a-z](?:[ .*][a-z0-9_]){{5,}}{BOUNDARY})"
# A mention is matched so that it can be discarded: @qq12345678 is a user name.
MENTION = "@[a-z0-9_一-鿿--[加信扣]]+"
# An @ does not start a user name if a keyword follows it within a clause (客服部@qq12345678), or
# follows other words in the name (@代购qq12345678).
KEYWORD_IN_MENTION = "(?:([一-鿿])@|@[一-鿿]{2,})(qq|vx|微信|电话)"
CANDIDATE = (
    rf"{MENTION}|(?:{KEYWORD}){GAP}(?:{NUMBER})"
    rf"|(?:{KEYWORDS['wechat']}|{KEYWORDS['telegram']}){GAP}{ID}"
    rf"|{INTERNATIONAL}|[+(]?{BOUNDARY}(?:{NUMBER})"
)
CANDIDATE_PARTS = "^(?:{keywords})?(?<gap>{gap})(?:(?<number>{number})|(?<id>{id}))$".format(
    keywords="|".join(f"(?<{kind}>{pattern})" for kind, pattern in KEYWORDS.items()),
    gap=GAP,
    number=r"\+?\(?[0-9].*",
    id=ID,
)

AMOUNT = rf"(?:[0-9]{{1,3}}(?:,[0-9]{{3}})+{BOUNDARY}|[0-9]+)(?:\.[0-9]+)?"
# A digit sequence ends at a comma, or at a word that begins with a numeral: 12345678三天见效.
DIGITS_BEFORE_WORD = f"([0-9]{{5}})(,|[一二三四五六七八九][一-鿿--{''.join(NUMERALS)}])"
FALSE_POSITIVE = "|".join(
    [
        # Dates and times
        rf"{BOUNDARY}(?:19|20)[0-9]{{2}}[-./年][01]?[0-9][-./月][0-3]?[0-9]{BOUNDARY}",
        rf"{BOUNDARY}[0-3]?[0-9][-./][0-3]?[0-9][-./](?:19|20)[0-9]{{2}}{BOUNDARY}",
        # Amounts
        f"[$¥€£] ?{AMOUNT}",
        f"{BOUNDARY}{AMOUNT} ?(?:[元块亿%]|美元|人民币|rmb|yuan|usd|dollars|views)",
        f"{BOUNDARY}[0-9]{{1,2}}小时",
        rf"{BOUNDARY}[0-9]{{1,3}}(?:,[0-9]{{3}}){{2,}}{BOUNDARY}",
        # Orders and other references
        r"(?:订单|单号|运单|编号|卡号|证号|身份证|流水号|序列号|验证码|密码|货号|条形?码|播放量"
        r"|价格|售价|金额|order|tracking|invoice|receipt|serial|isbn|reference)"
        r"(?:[号码是为 :#.]|number|no|id|is){0,6}[0-9][0-9-]*",
        # Network addresses, HTML entities, and the slang 打call and 热搜
        rf"{BOUNDARY}{IP}:[0-9]+|&[a-z]+;|打call|热搜",
        # Words that begin with a numeral: the 一 of 一起 is not the last digit of a number.
        "一[起下定直样律切]|[一二三四五六七八九](?:对一|[个折])",
    ]
)
TRAILING_KEYWORD = (
    rf"{BOUNDARY}([a-z0-9][a-z0-9_-]{{5,19}}) ?(?:\((qq|微信|vx)号?\)|这?是我的?(qq|微信))"
)

# Numbers that need no keyword: mobiles, Chinese landlines and service lines, and foreign formats.
MOBILE_DIGITS = "^1[3-9][0-9]{9}$"
FORMATTED_PHONE = (
    r"^(?:\(?0[1-9][0-9]{0,2}[) -]+[2-9][0-9]{2,3}[ -]?[0-9]{4}|[48]00-[0-9]{3,4}-[0-9]{3,4}"
    r"|(?:1-)?\(?[2-9][0-9]{2}(?:\) ?|[.-])[0-9]{3}[.-][0-9]{4}|\+[1-9](?:[ ()-]*[0-9]){9,14})$"
)
MAX_GAP_LENGTH = 16
# `CANDIDATE` scans to the end of a gap before each match inside it, which is quadratic. The middle
# of a long gap is therefore replaced by a delimiter. The rest exceeds `MAX_GAP_LENGTH`.
LONG_GAP = f"({GAP_TOKEN}{{8}}){GAP_TOKEN}{{8,}}({GAP_TOKEN}{{24}})"
# Round amounts, numeric slang (55555, 23333) and dates.
NOISE_DIGITS = "0{9}$|^(?:5+|23+|20[0-3][0-9](?:0[1-9]|1[0-2])[0-3][0-9])$"
PRODUCT_NAME = "^(?:iphone|ipad|android|windows|win[0-9]|wechat|weixin|https?$)"
# After 搜, an id must differ from a product model (rtx4090) and from a video id (av170001).
SEARCHED_ID = "^[a-z]{4,}[0-9]{2,}$|^[a-z]{3,}(?:[0-9]{5,}|[0-9]{3}|_[a-z0-9]+)$"

DIGIT = rf"[\p{{N}}{''.join(NUMERALS)}貳參陸]"
PREFILTER = rf"{DIGIT}(?:[^a-zA-Z0-9一-鿿]*{DIGIT}){{4}}|1[3-9][0-9oOlL]{{9}}"


def extract_handles(texts: pl.DataFrame) -> pl.DataFrame:
    """Return `index`, `kind` and `value` for each handle in folded `texts` (`index`, `text`)."""
    candidates = (
        pl.col("text")
        .str.replace_many(ASCII_LOWERCASE)
        .str.replace_all(FALSE_POSITIVE, " | ")
        .str.replace_all(DIGITS_BEFORE_WORD, "$1 | $2")
        .str.replace_many(build_substitutions() | NUMERALS | SYMBOL_REPLACEMENTS)
        # Replacing all other characters by ASCII symbols makes `CANDIDATE` twice as fast.
        .str.replace_all(r"[\p{L}--a-z一-鿿]{3,}", "|")
        .str.replace_all("[^ -~一-鿿]", "~")
        .str.replace_all(KEYWORD_IN_MENTION, "$1 $2")
        .str.replace_all(TRAILING_KEYWORD, " $2$3:$1 ")
        .str.replace_all(LONG_GAP, "$1|$2")
        .str.extract_all(CANDIDATE)
    )
    matches = (
        texts.filter(pl.col("text").str.contains(f"{PREFILTER}|{build_id_prefilter()}"))
        .select("index", candidate=candidates)
        .explode("candidate")
        .filter(pl.col("candidate").str.contains("^[^@].{5}"))
    )
    contacts = _classify_candidates(matches.select("candidate").unique())
    return matches.join(contacts, on="candidate").select("index", "kind", "value")


def _classify_candidates(candidates: pl.DataFrame) -> pl.DataFrame:
    """Return `candidate`, `kind` and `value` for each candidate that is a contact."""
    number, digits = pl.col("number"), pl.col("digits")
    handle = pl.col("id").str.replace_all("[ .*]", "")
    parts = candidates.with_columns(
        pl.col("candidate").str.extract_groups(CANDIDATE_PARTS).struct.unnest()
    ).with_columns(
        digits=number.str.replace_all("[^0-9a-z]", "")
        .str.replace("^(1[0-9ol]{10})[a-z]?$|[a-z]$", "$1")
        .str.replace_many({"o": "0", "l": "1"})
        .str.replace("^(?:00)?86(1[3-9][0-9]{9})$", "$1")
    )
    is_gap_short = pl.col("gap").str.len_chars() <= MAX_GAP_LENGTH
    has_keyword = {kind: pl.col(kind).is_not_null() & is_gap_short for kind in KEYWORDS}
    length = digits.str.len_bytes()
    # A one-character keyword (群, 薇) is weak evidence, so it requires a longer number.
    is_weak_keyword = pl.coalesce(*KEYWORDS).str.len_chars() == 1
    is_long = length >= pl.when(is_weak_keyword).then(7).otherwise(5)
    # In "+ Vanessa", the keyword "+ v" is the start of a word.
    is_one_word = pl.col("wechat").str.contains("[a-z]$") & (pl.col("gap") == "")
    is_explicit = pl.col("candidate").str.contains("^[+加]|[:号@]") & ~is_one_word.fill_null(False)
    is_id = (
        handle.str.len_bytes().is_between(6, 32)
        & ~handle.str.contains(PRODUCT_NAME)
        & (handle.str.contains("[0-9_]") | (is_explicit & ~is_weak_keyword))
    )
    # A lone v starts many words and abbreviates "versus".
    is_wechat = has_keyword["wechat"] & (
        pl.col("wechat").ne("v") | pl.col("gap").str.contains("[^ .=/'-]")
    )
    is_wechat &= ~pl.col("wechat").str.contains(SEARCH_KEYWORD) | handle.str.contains(SEARCHED_ID)
    is_phone = ~digits.str.contains(NOISE_DIGITS) & (
        digits.str.contains(MOBILE_DIGITS)
        | number.str.contains(FORMATTED_PHONE)
        | (has_keyword["phone"] & length.is_between(7, 15))
    )
    kind = (
        pl.when(has_keyword["qq"] & is_long & digits.str.contains("^[1-9][0-9]{4,9}$"))
        .then(pl.lit("qq"))
        .when(is_phone)
        .then(pl.lit("phone"))
        .when(is_wechat & (is_id | (is_long & length.is_between(6, 20))))
        .then(pl.lit("wechat"))
        .when(has_keyword["telegram"] & is_id & is_explicit)
        .then(pl.lit("telegram"))
    )
    return parts.select("candidate", kind=kind, value=pl.coalesce(digits, handle)).drop_nulls()
