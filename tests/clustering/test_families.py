import polars as pl
import pytest

from microclust.clustering.families import (
    JoinPlan,
    compute_duplicate_edges,
    compute_families,
    compute_match_edges,
)
from microclust.clustering.features import compute_text_features
from microclust.clustering.frame_schemas import EDGE_SCHEMA, FAMILY_SCHEMA, VARIANT_SCHEMA
from microclust.clustering.representative_merge import cluster_split
from microclust.settings import SimilaritySettings

SETTINGS = SimilaritySettings()
TEXTS = ["好", "今天的天气真是好极了", "别的话", "今天的天气真是好极了呀", "好！"]


def test_family_is_the_lowest_connected_row():
    features = compute_text_features(pl.Series(TEXTS), SETTINGS)
    assert compute_families(features, SETTINGS)["family"].to_list() == [0, 1, 2, 1, 0]


@pytest.mark.parametrize("texts", [[], TEXTS])
def test_frames_have_their_declared_schemas(texts):
    features = compute_text_features(pl.Series(texts, dtype=pl.String), SETTINGS)
    assert features.variants.schema == VARIANT_SCHEMA
    assert (
        compute_match_edges(features.sets, SETTINGS, JoinPlan({}, len(texts))).schema == EDGE_SCHEMA
    )
    assert compute_duplicate_edges(features.variants).schema == EDGE_SCHEMA
    assert cluster_split(features, SETTINGS).schema == EDGE_SCHEMA
    assert compute_families(features, SETTINGS).schema == FAMILY_SCHEMA
