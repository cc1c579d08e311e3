"""Dense text embeddings, learned from the dump itself.

An embedding concatenates two vectors. Latent semantic analysis (LSA) distinguishes texts by their
words. Hellinger PCA of word co-occurrence makes short texts similar even if they share no word.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from microclust.runtime.array_types import Array
from microclust.runtime.parallel import map_in_threads
from microclust.topics.canopies import normalize_rows

COMPONENT_COUNT = 48
"""The number of dimensions of each of the two vectors."""
MAX_WORDS_PER_TEXT = 40
"""The limit during training, because co-occurrence is quadratic in a text's length."""
SINGULAR_VALUE_EXPONENT = 0.25
MIN_RELATIVE_SINGULAR_VALUE = 1e-3
"""Smaller components are rounding noise. They occur if the rank is below `COMPONENT_COUNT`."""


class WordVectors(NamedTuple):
    """Two matrices with one row per word."""

    lsa_vectors: Array
    cooccurrence_vectors: Array

    @classmethod
    def from_tfidf(cls, tfidf: sparse.csr_array, seed: int) -> Self:
        """Train on a TF-IDF matrix with one row per text."""
        if not tfidf.nnz:
            return cls(*np.zeros((2, tfidf.shape[1], 1), np.float32))
        matrix = normalize(_keep_largest_entries(tfidf, MAX_WORDS_PER_TEXT))
        methods = [_compute_lsa_vectors, _compute_cooccurrence_vectors]
        return cls(*map_in_threads(lambda compute_vectors: compute_vectors(matrix, seed), methods))

    def embed_texts(self, tfidf: sparse.csr_array) -> Array:
        """Return a unit vector for each row of `tfidf`, or zeros if no word of it has a vector."""
        return normalize_rows(np.hstack([normalize_rows(tfidf @ vectors) for vectors in self]))


def _compute_lsa_vectors(tfidf: sparse.csr_array, seed: int) -> Array:
    return _compute_truncated_svd(tfidf.T, seed)[0]


def _compute_cooccurrence_vectors(tfidf: sparse.csr_array, seed: int) -> Array:
    """Hellinger PCA: reduce the square root of each word's co-occurrence distribution."""
    distributions = normalize(tfidf.T.tocsr() @ tfidf, norm="l1", copy=False)
    vectors, singular_values = _compute_truncated_svd(distributions.sqrt(), seed)
    return vectors * singular_values**SINGULAR_VALUE_EXPONENT


def _compute_truncated_svd(matrix: sparse.sparray, seed: int) -> tuple[Array, Array]:
    """Return the leading left singular vectors of `matrix`, and their singular values."""
    vectors, values, _ = randomized_svd(matrix, COMPONENT_COUNT, n_iter=3, random_state=seed)
    is_significant = values > MIN_RELATIVE_SINGULAR_VALUE * values[0]
    return np.ascontiguousarray(vectors[:, is_significant]), values[is_significant]


def _keep_largest_entries(matrix: sparse.csr_array, limit: int) -> sparse.csr_array:
    """Return a copy of `matrix` with only the `limit` largest entries of each row."""
    matrix = matrix.copy()
    for row in np.flatnonzero(np.diff(matrix.indptr) > limit):
        entries = matrix.data[matrix.indptr[row] : matrix.indptr[row + 1]]
        entries[np.argpartition(entries, -limit)[:-limit]] = 0
    matrix.eliminate_zeros()
    return matrix
