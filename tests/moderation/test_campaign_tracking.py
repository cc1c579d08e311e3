import random
from datetime import date

import polars as pl

from microclust.clustering.reference_search import find_matches
from microclust.moderation import campaign_tracking
from microclust.roles.comparison import HAS_DIFFERENT_ROLE, compare_roles
from microclust.settings import MatchSettings
from tests.support.run_builders import ADVERT, SONG

SUFFIXES = ["", "啊", "呀呀", "，大家千万不要相信这是骗子", "加微信abc12345"]
TEXTS = [text + suffix for text in (ADVERT, SONG) for suffix in SUFFIXES]
ROLES = ["plain", "plain", "commentary"]


def test_pruned_candidates_resolve_as_all_pairs_do(monkeypatch):
    rng, settings = random.Random(0), MatchSettings()
    clusters = pl.DataFrame(
        {
            "cluster_id": range(30),
            "role": rng.choices(ROLES, k=30),
            "size": rng.choices([2, 3, 4], k=30),
            "sample_text": rng.choices(TEXTS, k=30),
        }
    )
    stored = pl.DataFrame(
        {
            "campaign_id": rng.choices(range(20), k=30),
            "stored_role": rng.choices([*ROLES, None], k=30),
            "stored_text": rng.choices(TEXTS, k=30),
        }
    )
    known = pl.DataFrame(
        {"cluster_id": [-1, 30, 31], "campaign_id": [0, 1, 2], "comment_count": [4, 4, 1]}
    )
    matches = find_matches(clusters["sample_text"], stored["stored_text"], settings)
    pairs = clusters[matches["text"]].hstack(stored[matches["reference_index"]])
    all_candidates = (
        pairs.hstack(compare_roles(pairs["sample_text"], pairs["stored_text"], settings))
        .filter(~HAS_DIFFERENT_ROLE, (pl.col("role") == pl.col("stored_role")).fill_null(True))
        .select("cluster_id", "campaign_id", comment_count="size")
    )
    assert 0 < len(all_candidates) < len(pairs)

    monkeypatch.setattr(campaign_tracking, "CLUSTERS_PER_SEARCH", 20)
    monkeypatch.setattr(campaign_tracking, "_read_candidate_clusters", lambda *_: stored)
    pruned = campaign_tracking._add_similar_candidates(None, date.min, settings, clusters, known)
    expected = campaign_tracking._select_winners(pl.concat([known, all_candidates]))
    assert sorted(pruned.rows()) == sorted(expected.rows())
