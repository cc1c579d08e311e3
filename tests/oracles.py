"""Brute-force reference implementations of the algorithms, and generators of test input."""

import random
from fractions import Fraction
from itertools import combinations

import polars as pl
from hypothesis import strategies as st

from microclust.settings import SimilaritySettings
from microclust.text.normalization import normalize_texts
from microclust.text.phonetic_tokens import convert_to_pinyin
from microclust.text.word_segmentation import segment_words

TOKENS = [
    *("招聘", "兼职", "兼只", "日结", "加我", "微信", "好看", "电影", "今天", "天气", "的"),
    *("free", "jian", "zhi", "88", "！", "[doge]", "😀"),
]
thresholds = st.sampled_from([0.2, 0.25, 0.3, 0.5, 0.55, 0.6, 0.75, 1.0])
similarity_settings = st.builds(
    SimilaritySettings,
    threshold=thresholds,
    measure=st.sampled_from(["both", "words", "sounds"]),
    min_length=st.sampled_from([1, 4, 10]),
)


@st.composite
def near_copies(draw, max_size=30):
    """Draw small edits of a few templates, so that many pairs are near a threshold."""
    token = st.sampled_from(TOKENS)
    templates = draw(st.lists(st.lists(token, min_size=1, max_size=10), min_size=1, max_size=3))
    texts = []
    for _ in range(draw(st.integers(1, max_size))):
        tokens = list(draw(st.sampled_from(templates)))
        for index, replacement in draw(st.lists(st.tuples(st.integers(0, 10), token), max_size=3)):
            tokens[index : index + 1] = [replacement]
        texts.append(" ".join(tokens))
    return texts


def compute_jaccard(left, right):
    return Fraction(len(left & right), len(left | right) or 1)


def find_components(node_count, has_edge):
    """Return the connected components under `has_edge(i, j)`, as a set of frozensets."""
    components = [{node} for node in range(node_count)]
    for i, j in combinations(range(node_count), 2):
        if components[i] is not components[j] and has_edge(i, j):
            merged = components[i] | components[j]
            for node in merged:
                components[node] = merged
    return set(map(frozenset, components))


def group_by_label(labels, names=None):
    """Return the groups of `names` (by default, indices) with equal labels, omitting label -1."""
    members = {}
    for name, label in zip(names or range(len(labels)), labels, strict=True):
        members.setdefault(label, set()).add(name)
    return {frozenset(group) for label, group in members.items() if label != -1}


def build_shingles(tokens, width):
    return {tuple(tokens[start : start + width]) for start in range(len(tokens) - width + 1)}


def compute_effective_length(normalized_text, tokens):
    length = len(tokens[:2]) + len(build_shingles(tokens, 3))
    return length + min(length, normalized_text.count(" ")) // 3


def build_similarity_function(texts, settings):
    """Return a function of two indices into `texts` that compares strings instead of hashes."""
    normalized = normalize_texts(pl.Series(texts))
    word_lists = segment_words(normalized, settings).to_list()
    token_lists = [pinyin.split() for pinyin in convert_to_pinyin(normalized)]
    sets = {
        "words": [build_shingles(words, 2) for words in word_lists],
        "sounds": [build_shingles(tokens, 3) for tokens in token_lists],
    }
    lengths = list(map(compute_effective_length, normalized, token_lists, strict=True))
    variants = [text or ("raw", raw) for text, raw in zip(normalized, texts, strict=True)]

    def compute_similarity(i, j):
        if variants[i] == variants[j]:
            return 1
        if min(lengths[i], lengths[j]) < settings.min_length:
            return 0
        return max(
            compute_jaccard(sets[measure][i], sets[measure][j]) for measure in settings.measures
        )

    return compute_similarity


def find_families(texts, settings):
    compute_similarity = build_similarity_function(texts, settings)
    threshold = Fraction(str(settings.threshold))
    return find_components(len(texts), lambda i, j: compute_similarity(i, j) >= threshold)


def compute_centrality(sets, copy_counts):
    """Return each set's summed intersections over its summed unions with every comment."""
    comments = [row for row, count in zip(sets, copy_counts, strict=True) for _ in range(count)]
    return [
        sum(len(features & other) for other in comments)
        / max(sum(len(features | other) for other in comments), 1)
        for features in sets
    ]


def generate_template_texts(count):
    """Fill a template of eight slots of four values: every feature is frequent, few texts match."""
    rng = random.Random(0)
    characters = [chr(code) for code in range(0x4E00, 0x6000)]
    slots = [["".join(rng.sample(characters, 4)) for _ in range(4)] for _ in range(8)]
    return ["".join(map(rng.choice, slots)) for _ in range(count)]
