"""Builds the character tables from Unicode, OpenCC, pypinyin, chaizi and jieba's dictionary."""

import numpy as np

from microclust.text.character_tables import CODE_POINT_LIMIT, CharacterTables
from microclust.text.hash_table import build_word_set, build_word_table, hash_word
from microclust.text.table_builders.character_folding import classify_character, fold_character
from microclust.text.table_builders.jieba_dictionary import build_dictionary_entries
from microclust.text.table_builders.pronunciations import build_pronunciations, list_syllables
from microclust.text.table_builders.split_characters import build_character_pairs


def build_character_tables() -> CharacterTables:
    characters = list(map(chr, range(CODE_POINT_LIMIT)))
    folded = [*map(fold_character, characters), ""]  # The last is for all higher code points.
    pairs = build_character_pairs()
    starts_pair = np.zeros(CODE_POINT_LIMIT, np.bool_)
    starts_pair[[ord(pair[0]) for pair in pairs]] = True
    sound_hashes = np.arange(CODE_POINT_LIMIT, dtype=np.uint64)
    pronunciations = np.zeros(CODE_POINT_LIMIT, "S6")
    for character, pronunciation in build_pronunciations().items():
        sound_hashes[ord(character)] = hash_word(pronunciation)
        pronunciations[ord(character)] = pronunciation
    return CharacterTables(
        folded=np.fromiter(map(ord, "".join(folded)), np.uint32),
        fold_offsets=np.cumsum([0, *map(len, folded)], dtype=np.uint32),
        classes=np.fromiter(map(classify_character, characters), np.uint8),
        starts_pair=starts_pair,
        pairs=build_word_table({pair: ord(composed) for pair, composed in pairs.items()}),
        sound_hashes=sound_hashes,
        syllables=build_word_set(list_syllables()),
        dictionary=build_word_table(build_dictionary_entries()),
        pronunciations=pronunciations,
    )
