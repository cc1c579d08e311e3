"""Finds the floods in a sample of a dump's distinct texts."""

import polars as pl

from microclust.clustering.floods.description import Flood, encode_floods
from microclust.clustering.floods.membership import (
    find_texts_with_core,
    measure_noise,
    select_members,
)
from microclust.clustering.floods.tokens import IS_IDENTIFIER, TokenizedTexts, hash_ngrams
from microclust.clustering.text_sample import TextSample
from microclust.roles.noise import infer_alphabet
from microclust.roles.profiles import build_profiles
from microclust.settings import ClusteringSettings, PhraseSettings
from microclust.text.normalization import normalize_texts

FLOOD_SAMPLE_SIZE = 10_000
MIN_TEXT_COUNT = 2_000
MIN_SAMPLED_TEXT_COUNT = 50
MAX_SAMPLED_TEXT_BYTES = 2_000
SEED_LENGTH = 5
MAX_TRIED_SEED_COUNT = 50
"""Texts over a small alphabet have thousands of frequent seeds, none of which is a flood."""
MIN_BIGRAM_SEED_FRACTION = 0.1
"""A template may have no longer fixed run. Ordinary bigrams are rarer than this."""
MIN_TEMPLATE_CORE_LENGTH = 10
"""A shorter core may be a stock phrase, which people combine with other stock phrases."""
MAJORITY = 0.8
"""Of the texts with a seed, this fraction must have each core token, and must be members."""
MIN_CLUSTER_TEXT_COUNT = int(MAJORITY * MIN_TEXT_COUNT)
MIN_SLOT_VALUE_FRACTION = 0.005
MIN_SLOT_VALUE_COUNT = 3
NOISE_LENGTH_OUTLIER_FRACTION = 0.005


def detect_floods(sample: TextSample, settings: ClusteringSettings) -> pl.DataFrame:
    """Return `FLOOD_SCHEMA`. Each frequent identifier or run of tokens is tried as a seed.

    A site's footer is frequent too, but is no flood: the texts with it have words of their own.
    """
    min_count = max(MIN_SAMPLED_TEXT_COUNT, MIN_TEXT_COUNT * sample.sampling_rate)
    if settings.merge != "exact" or settings.grouping != "tight" or len(sample.texts) < min_count:
        return encode_floods([])
    texts = _select_variants(sample)
    tokenized = TokenizedTexts.from_texts(texts)
    seeds = _find_seeds(tokenized.tokens, MIN_BIGRAM_SEED_FRACTION * len(texts))

    floods, text_count = [], pl.len().over("seed")
    for _ in range(MAX_TRIED_SEED_COUNT):
        if (seeds := seeds.filter(text_count >= min_count)).is_empty():
            break
        indices = seeds.filter(seed=pl.col("seed").mode().min())["index"]
        is_candidate = pl.col("index").is_in(indices.implode())
        # Seeds that most of these texts have would only select them again.
        seeds = seeds.filter(is_candidate.sum().over("seed") < MAJORITY * len(indices))
        flood, members = _fit_flood(tokenized.filter_texts(indices), texts, settings)
        if len(members) >= max(min_count, MAJORITY * len(indices)):
            floods.append(flood)
            seeds = seeds.filter(~pl.col("index").is_in(members.implode()))
    return encode_floods(floods)


def describe_cluster(texts: pl.Series, settings: PhraseSettings) -> Flood | None:
    """Return the flood that the `texts` of one cluster form, or None if they form none."""
    sample = TextSample(FLOOD_SAMPLE_SIZE)
    sample.add_texts(texts)
    variants = _select_variants(sample)
    if len(variants) < MIN_CLUSTER_TEXT_COUNT:
        return None
    flood, members = _fit_flood(TokenizedTexts.from_texts(variants), variants, settings)
    return flood if len(members) >= MAJORITY * len(variants) else None


def _select_variants(sample: TextSample) -> pl.Series:
    texts = sample.texts.filter(sample.texts.str.len_bytes() <= MAX_SAMPLED_TEXT_BYTES)
    return texts.filter(normalize_texts(texts).is_first_distinct())


def _find_seeds(tokens: pl.DataFrame, min_bigram_count: float) -> pl.DataFrame:
    """Return index and seed for each text's identifiers, runs of tokens and frequent bigrams."""
    run = pl.when(IS_IDENTIFIER).then("hash").otherwise(hash_ngrams(SEED_LENGTH))
    bigrams = tokens.join(_select_frequent(tokens, "bigram", min_bigram_count), "bigram", "semi")
    seeds = [tokens.select("index", seed=run), bigrams.select("index", seed="bigram")]
    return pl.concat(seeds).drop_nulls().unique()


def _fit_flood(
    candidates: TokenizedTexts, texts: pl.Series, settings: PhraseSettings
) -> tuple[Flood, pl.Series]:
    """Return the flood that the `candidates` among `texts` would form, and its members."""
    indices = candidates.tokens["index"].unique().sort()
    core = _select_frequent(candidates.tokens, "hash", MAJORITY * len(indices))
    has_slots = len(core) >= MIN_TEMPLATE_CORE_LENGTH or core.select(IS_IDENTIFIER.any()).item()
    min_fraction = MIN_SLOT_VALUE_FRACTION if has_slots else MAJORITY
    min_count = max(MIN_SLOT_VALUE_COUNT, min_fraction * len(indices))
    bigrams = _select_frequent(candidates.tokens, "bigram", min_count)["bigram"].to_list()

    spans = candidates.find_uncovered_spans(bigrams)
    chinese_spans = spans.filter(pl.col("text").str.contains(r"\p{Han}"))
    # Otherwise the spans are probably comments on the flood, and not its noise.
    has_chinese_noise = chinese_spans["index"].n_unique() >= MAJORITY * len(indices)
    noise_alphabet = infer_alphabet(chinese_spans["text"]) if has_chinese_noise else ""
    spans = measure_noise(spans, noise_alphabet)
    noise_lengths = (
        indices.to_frame()
        .join(spans.unique("index"), "index", "left")
        .filter(pl.col("has_words").ne_missing(True))["noise_length"]
        .fill_null(0)
    )
    profiles = build_profiles(texts[indices.head(MIN_SAMPLED_TEXT_COUNT)], settings)
    flood = Flood(
        core=core["hash"].to_list(),
        bigrams=bigrams,
        noise_alphabet=noise_alphabet,
        min_noise_length=int(noise_lengths.quantile(NOISE_LENGTH_OUTLIER_FRACTION) or 0),
        max_noise_length=int(noise_lengths.quantile(1 - NOISE_LENGTH_OUTLIER_FRACTION) or 0),
        has_payload=2 * profiles["has_payload"].sum() > len(profiles),
    )
    with_core = candidates.filter_texts(find_texts_with_core(flood, candidates.tokens))
    return flood, select_members(flood, with_core, spans, texts, settings)


def _select_frequent(tokens: pl.DataFrame, column: str, min_count: float) -> pl.DataFrame:
    """Return the values of `column` that `min_count` texts have, in ascending order."""
    distinct = tokens.select("index", column).drop_nulls().unique()
    return distinct.group_by(column).len().filter(pl.col("len") >= min_count).sort(column)
