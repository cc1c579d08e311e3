from fractions import Fraction

from hypothesis import given

from microclust.similarity.prefix_index import search_references
from tests.oracles import compute_jaccard, thresholds
from tests.similarity.set_builders import build_feature_sets, small_sets


@given(small_sets, small_sets, thresholds)
def test_search_equals_brute_force(references, queries, threshold):
    sets = references + queries
    matches = search_references(build_feature_sets(sets, threshold), len(references))
    assert sorted(zip(*matches, strict=True)) == [
        (query, reference, float(similarity))
        for query in range(len(references), len(sets))
        for reference in range(len(references))
        if (similarity := compute_jaccard(sets[query], sets[reference])) >= Fraction(str(threshold))
    ]


def test_search_returns_all_matches_when_they_exceed_one_buffer():
    probes, _, _ = search_references(build_feature_sets([frozenset(range(5))] * 800, 0.5), 400)
    assert len(probes) == 400 * 400
