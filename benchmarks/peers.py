"""Compute cluster labels for a dump, with microclust or with a peer library.

    python benchmarks/peers.py NAME DUMP LABELS.npy

Each finds the connected components over jieba word bigrams at a Jaccard threshold of 0.5. The peers
have no text pipeline, so they get a minimal one: two regular expressions, and exact deduplication.
"""

import gc
import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
import polars as pl

THRESHOLD = 0.5
MIN_TOKEN_COUNT = 10
PERMUTATION_COUNT, BAND_COUNT = 128, 32
SEGMENTATION_BATCH_SIZE = 5000
STOP_WORDS_PATH = Path(__file__).parents[1] / "plugins/microclust/text/stop_words.txt"
MARKUP_PATTERN = r"^回复@[^:：]*[:：]|/+@(?s:.*)|@[\w-]+|\[\w{1,8}\]|#[^#\s]+#"
TOKEN_PATTERN = r"\p{Han}|\d|[^\W\d\p{Han}]+"

matching_seconds = 0.0


@contextmanager
def time_matching():
    """Add the time of the step from feature sets to similar pairs to `matching_seconds`."""
    global matching_seconds
    start_time = time.perf_counter()
    yield
    matching_seconds += time.perf_counter() - start_time


def cluster_with_microclust(texts):
    from microclust.clustering import families

    families.compute_match_edges = time_matching()(families.compute_match_edges)
    from microclust import cluster

    return cluster(texts, measure="words", grouping="chained")


def find_pairs_with_rensa(feature_sets):
    """rensa's faster batch calls return only duplicate flags, which cannot give clusters."""
    from rensa import RMinHash, RMinHashLSH

    sketches = RMinHash.from_token_sets(feature_sets, PERMUTATION_COUNT, 1)
    index = RMinHashLSH(THRESHOLD, PERMUTATION_COUNT, BAND_COUNT)
    index.insert_many(sketches)
    return [
        (i, j)
        for i, candidates in enumerate(index.query_all(sketches))
        for j in candidates
        if j < i and sketches[i].jaccard(sketches[j]) >= THRESHOLD
    ]


def find_pairs_with_gaoya(feature_sets):
    from gaoya.minhash import MinHashStringIndex

    index = MinHashStringIndex(
        hash_size=32,
        jaccard_threshold=THRESHOLD,
        num_bands=BAND_COUNT,
        band_size=PERMUTATION_COUNT // BAND_COUNT,
        analyzer=lambda features: features,
        id_container="smallvec",
    )
    index.par_bulk_insert_docs(list(range(len(feature_sets))), feature_sets)
    results = index.par_bulk_query(feature_sets)
    return [(i, j) for i, matches in enumerate(results) for j in matches if j < i]


def find_pairs_with_datasketch(feature_sets):
    from datasketch import MinHash, MinHashLSH

    index = MinHashLSH(THRESHOLD, PERMUTATION_COUNT)
    encoded_sets = ([feature.encode() for feature in features] for features in feature_sets)
    sketches = MinHash.bulk(encoded_sets, num_perm=PERMUTATION_COUNT)
    pairs = []
    for i, sketch in enumerate(sketches):
        pairs += [(i, j) for j in index.query(sketch) if sketch.jaccard(sketches[j]) >= THRESHOLD]
        index.insert(i, sketch, check_duplication=False)
    return pairs


def find_pairs_with_set_similarity_search(feature_sets):
    from SetSimilaritySearch import all_pairs

    return [(i, j) for i, j, _ in all_pairs(feature_sets, "jaccard", THRESHOLD)]


PEERS = {
    "rensa": find_pairs_with_rensa,
    "gaoya": find_pairs_with_gaoya,
    "set_similarity_search": find_pairs_with_set_similarity_search,
    "datasketch": find_pairs_with_datasketch,
}


def extract_word_bigrams(texts):
    import rjieba

    stop_words = {" ", *STOP_WORDS_PATH.read_text().split()}

    def extract_batch(start):
        # rjieba releases the GIL, so each call segments a whole batch.
        batch = "\n".join(texts.slice(start, SEGMENTATION_BATCH_SIZE).to_list())
        words = [word for word in rjieba.cut(batch, False) if word not in stop_words]
        lines = (line.split() for line in " ".join(words).split("\n"))
        return [list({f"{left} {right}" for left, right in pairwise(line)}) for line in lines]

    with ThreadPoolExecutor() as pool:
        starts = range(0, len(texts), SEGMENTATION_BATCH_SIZE)
        return list(chain.from_iterable(pool.map(extract_batch, starts)))


def normalize_texts(texts):
    """Strip markup and punctuation, except from a text that has nothing else."""
    normalized = (
        texts.str.replace_all(MARKUP_PATTERN, " ")
        .str.replace_all(r"\W+", " ")
        .str.strip_chars()
        .str.to_lowercase()
    )
    return normalized.zip_with(normalized != "", texts.str.replace_all("\n", " "))


def cluster_with_peer(find_pairs, texts):
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    normalized = normalize_texts(texts)
    distinct = normalized.unique(maintain_order=True)
    indices = (distinct.str.count_matches(TOKEN_PATTERN) >= MIN_TOKEN_COUNT).arg_true()
    feature_sets = extract_word_bigrams(distinct.gather(indices))
    indices = indices.filter([bool(features) for features in feature_sets]).to_numpy()
    feature_sets = [features for features in feature_sets if features]
    with time_matching():
        pairs = find_pairs(feature_sets)

    edges = indices[np.array(pairs, int).reshape(-1, 2).T]
    graph = coo_array((np.ones(edges.shape[1]), tuple(edges)), shape=(len(distinct),) * 2)
    _, components = connected_components(graph, directed=False)
    labels = normalized.replace_strict(distinct, components).to_numpy()
    return np.where(np.bincount(labels)[labels] > 1, labels, -1)


def read_texts(dump):
    read_frame = pl.read_parquet if dump.endswith(".parquet") else pl.read_csv
    return read_frame(dump, columns=["text"])["text"].fill_null("")


def main(name, dump, labels_path):
    gc.disable()  # Otherwise the peers spend much of their time in garbage collection.
    if name == "microclust":
        labels = cluster_with_microclust(read_texts(dump))
    else:
        labels = cluster_with_peer(PEERS[name], read_texts(dump))
    np.save(labels_path, labels)
    print(json.dumps({"matching": matching_seconds}))


if __name__ == "__main__":
    main(*sys.argv[1:])
