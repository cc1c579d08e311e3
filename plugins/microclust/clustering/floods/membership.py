"""Decides which comments belong to a flood, and keeps them out of the join."""

import polars as pl

from microclust.clustering.features import FeatureBatch, iter_text_batches
from microclust.clustering.floods.description import Flood, decode_floods
from microclust.clustering.floods.tokens import (
    IS_IDENTIFIER,
    TokenizedTexts,
    hash_tokens,
    is_in_hashes,
)
from microclust.clustering.frame_schemas import EDGE_SCHEMA, FLOOD_MEMBER_SCHEMA
from microclust.roles.noise import is_noise, measure_end_clauses
from microclust.roles.profiles import build_profiles
from microclust.runtime.parallel import map_in_threads
from microclust.settings import PhraseSettings
from microclust.text.markup import MARKUP_TRIGGER
from microclust.text.normalization import normalize_to_code_points
from microclust.text.quotations import QUOTATION_MARK

MIN_PAYLOAD_CORE_FRACTION = 0.8
MAX_MISSING_NOISE_LENGTH = 1
"""Normalization can recompose two random characters into one."""

FLOOD_MATCH_SCHEMA = pl.Schema({**FLOOD_MEMBER_SCHEMA, "is_member": pl.Boolean()})


def find_flood_members(
    comments: pl.DataFrame, floods: pl.DataFrame, settings: PhraseSettings
) -> pl.DataFrame:
    """Return `FLOOD_MEMBER_SCHEMA` for `comments`. Membership depends on no other comment."""
    members = match_floods(comments, decode_floods(floods), settings).filter("is_member")
    return members.unique("row", keep="first").select(*FLOOD_MEMBER_SCHEMA)


def match_floods(
    comments: pl.DataFrame, floods: list[Flood], settings: PhraseSettings
) -> pl.DataFrame:
    """Return `FLOOD_MATCH_SCHEMA` for each of `comments` (row, text) and each core that it has."""

    def match_batch(batch: pl.DataFrame) -> pl.DataFrame:
        tokens, matches = hash_tokens(normalize_to_code_points(batch["text"])), []
        for flood_index, flood in enumerate(floods):
            candidates = batch[find_texts_with_core(flood, tokens)]
            if len(texts := candidates["text"]):
                tokenized = TokenizedTexts.from_texts(texts)
                spans = measure_noise(
                    tokenized.find_uncovered_spans(flood.bigrams), flood.noise_alphabet
                )
                indices = select_members(flood, tokenized, spans, texts, settings)
                is_member = pl.int_range(pl.len(), dtype=pl.UInt32).is_in(indices.implode())
                matches.append(candidates.select("row", flood=flood_index, is_member=is_member))
        return _concatenate_matches(matches)

    batches = iter_text_batches(comments) if floods else []
    return _concatenate_matches([*map_in_threads(match_batch, batches)])


def find_texts_with_core(flood: Flood, tokens: pl.DataFrame) -> pl.Series:
    """Return the indices of the texts that have the flood's core, in ascending order."""
    is_core = is_in_hashes("hash", flood.core)
    counts = (
        tokens.select("index", "hash")
        .filter(is_core)
        .group_by("index")
        .agg(pl.col("hash").n_unique())
    )
    if flood.has_payload:
        min_count = MIN_PAYLOAD_CORE_FRACTION * len(flood.core)
        return counts.filter(pl.col("hash") >= min_count)["index"].sort()
    # With no payload to tell them apart, part of the core, or the bare core, may be the remark
    # that the flood copied.
    indices = counts.filter(pl.col("hash") == len(flood.core))["index"]
    extras = tokens.select("index", "hash").filter(pl.col("index").is_in(indices.implode()))
    return extras.filter(~is_core)["index"].unique().sort()


def measure_noise(spans: pl.DataFrame, noise_alphabet: str) -> pl.DataFrame:
    """Add to uncovered `spans` their text's total `noise_length`, and whether it `has_words`."""
    return spans.with_columns(is_noise=is_noise(spans["text"], noise_alphabet)).with_columns(
        noise_length=pl.col("length").sum().over("index"),
        has_words=~pl.col("is_noise").all().over("index"),
    )


def select_members(
    flood: Flood,
    tokenized: TokenizedTexts,
    spans: pl.DataFrame,
    texts: pl.Series,
    settings: PhraseSettings,
) -> pl.Series:
    """Return the indices in `tokenized` of the texts with the flood's role and no words added.

    Those texts have the core, and `spans` is the result of `measure_noise` for them.
    """
    indices = tokenized.tokens["index"].unique()
    indices = indices.filter(~indices.is_in(_find_deviating_texts(flood, spans).implode()))
    # Extracting contacts is slow. Only markup or a quotation can disown the flood's own contact.
    with_contact = tokenized.tokens.filter(
        is_in_hashes("hash", flood.core if flood.has_payload else []), IS_IDENTIFIER
    )["index"]
    has_markup = texts[indices].str.contains(f"{MARKUP_TRIGGER}|{QUOTATION_MARK}")
    needs_profile = has_markup | ~indices.is_in(with_contact.implode())
    if not needs_profile.any():
        return indices
    profiled = indices.filter(needs_profile)
    has_role = build_profiles(texts[profiled], settings).select(
        (pl.col("has_payload") == flood.has_payload) & ~pl.col("is_quoting") & ~pl.col("has_report")
    )
    return indices.filter(~needs_profile).append(profiled.filter(has_role.to_series()))


def exclude_flood_members(features: FeatureBatch, members: pl.DataFrame) -> FeatureBatch:
    """Drop the feature sets of the variants that only `members` have."""
    if members.is_empty():
        return features
    variants, sets = features
    joined_rows = variants.join(variants.join(members, "row", "anti"), "variant", "semi")
    return FeatureBatch(variants, sets.join(joined_rows, "row", "semi", maintain_order="left"))


def compute_flood_edges(members: pl.DataFrame) -> pl.DataFrame:
    """Return an edge from each member to the lowest row of its flood (`EDGE_SCHEMA`)."""
    edges = members.select("row", root=pl.col("row").min().over("flood"))
    return edges.with_columns(set_aside=False).cast(EDGE_SCHEMA)


def _find_deviating_texts(flood: Flood, spans: pl.DataFrame) -> pl.Series:
    """Return the indices of the texts whose `spans` have words, or an unusual total length."""
    noise_length = pl.col("noise_length")
    deviates = pl.col("has_words") | ~noise_length.is_between(
        flood.min_noise_length - MAX_MISSING_NOISE_LENGTH, flood.max_noise_length
    )
    # A clause is a coincidence if the noise would be too short without it.
    longer = spans.filter(~deviates, noise_length > flood.min_noise_length)
    clause_lengths = measure_end_clauses(longer["text"], flood.noise_alphabet)
    with_clause = longer.filter(noise_length - pl.lit(clause_lengths) >= flood.min_noise_length)
    return pl.concat([spans.filter(deviates)["index"], with_clause["index"]])


def _concatenate_matches(frames: list[pl.DataFrame]) -> pl.DataFrame:
    typed = (frame.cast(FLOOD_MATCH_SCHEMA) for frame in frames)
    return pl.concat([FLOOD_MATCH_SCHEMA.to_frame(), *typed])
