"""Matches many query texts against a few reference texts, such as those that have verdicts."""

import numpy as np
import polars as pl

from microclust.clustering.features import FeatureBatch, compute_text_features, prepare_feature_sets
from microclust.runtime.array_types import Array
from microclust.runtime.ragged_array import RaggedArray
from microclust.settings import Measure, SimilaritySettings
from microclust.similarity.prefix_index import find_candidate_queries, search_references


def find_matches(
    texts: pl.Series, reference_texts: pl.Series, settings: SimilaritySettings
) -> pl.DataFrame:
    """Return every matching pair, sorted, as `text`, `reference_index` and `similarity`.

    `text` is an index into `texts`, and `reference_index` is an index into `reference_texts`.
    """
    queries = compute_text_features(texts, settings)
    references = compute_text_features(reference_texts, settings)
    matches = match_feature_batches(queries, references, settings)
    return matches.rename({"row": "text"}).sort("text", "reference_index")


def match_feature_batches(
    queries: FeatureBatch, references: FeatureBatch, settings: SimilaritySettings
) -> pl.DataFrame:
    """Return every matching pair: the query's `row`, `reference_index` and `similarity`."""
    variants = references.variants["variant"].unique()
    exact_pairs = _build_variant_pairs(variants, variants, np.ones(len(variants)))
    similar_pairs = (
        _match_variants(queries, references, measure, settings) for measure in settings.measures
    )
    reference_rows = references.variants.select(reference_index="row", reference_variant="variant")
    return (
        pl.concat([exact_pairs, *similar_pairs])
        .group_by("variant", "reference_variant")
        .max()
        .join(queries.variants, on="variant")
        .join(reference_rows, on="reference_variant")
        .select("row", "reference_index", "similarity")
    )


def _match_variants(
    queries: FeatureBatch, references: FeatureBatch, measure: Measure, settings: SimilaritySettings
) -> pl.DataFrame:
    """Return the pairs of variants that match under `measure`."""
    is_candidate = find_candidate_queries(
        RaggedArray.from_series(queries.sets[measure]),
        RaggedArray.from_series(references.sets[measure]),
        settings.threshold_ratio,
    )
    candidates = queries._replace(sets=queries.sets.select("row", measure).filter(is_candidate))

    sets = RaggedArray.from_series(pl.concat([references.sets[measure], candidates.sets[measure]]))
    query_ids, reference_ids, similarities = search_references(
        prepare_feature_sets(sets, settings), len(references.sets)
    )
    variants = pl.concat([_get_set_variants(references), _get_set_variants(candidates)])
    return _build_variant_pairs(
        variants.gather(query_ids), variants.gather(reference_ids), similarities
    )


def _get_set_variants(features: FeatureBatch) -> pl.Series:
    """Return the variant of each row of `features.sets`."""
    rows = features.sets.select("row")
    return rows.join(features.variants, on="row", maintain_order="left")["variant"]


def _build_variant_pairs(
    variants: pl.Series, reference_variants: pl.Series, similarities: Array
) -> pl.DataFrame:
    return pl.DataFrame(
        {"variant": variants, "reference_variant": reference_variants, "similarity": similarities}
    )
