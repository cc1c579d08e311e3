import polars as pl
import pytest

from microclust.text.code_points import decode_code_points
from microclust.text.normalization import normalize_texts
from microclust.text.phonetic_tokens import convert_to_pinyin, hash_phonetic_tokens


@pytest.mark.parametrize(
    ("plain", "obfuscated"),
    [
        ("加微信领红包", "佳薇欣岭宏苞"),
        ("加微信领蛋糕", "jiaweixin lǐng dangao"),
        ("每天存一百", "每夭洊壹佰"),
        ("一二三八", "❶②３捌"),
        ("小时微信", "小日寸微イ言"),
        ("free money", "frее mоnеy"),
    ],
)
def test_obfuscated_text_has_the_tokens_of_its_plain_text(plain, obfuscated):
    normalized = normalize_texts(pl.Series([plain, obfuscated]))
    assert convert_to_pinyin(normalized).n_unique() == 1
    assert hash_phonetic_tokens(decode_code_points(normalized)).to_series().n_unique() == 1


def test_token_is_a_syllable_a_digit_or_a_word():
    assert convert_to_pinyin(pl.Series(["绿茶88 stream 안녕"])).item() == "lv cha ba ba stream 안녕"
