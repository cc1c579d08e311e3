"""The training texts as a sparse matrix, scaled as `Classifier.compute_margins` scales them."""

from dataclasses import replace

import numpy as np
import polars as pl
from scipy import sparse

from microclust.classification.features import BLOCKS, BUCKET_COUNT, sum_by_row
from microclust.classification.model import Classifier
from microclust.runtime.array_types import Array
from microclust.runtime.ragged_array import RaggedArray

MIN_DOCUMENT_COUNT = 2
SKETCH_SIZE = 4


class DesignMatrix:
    """`matrix` has a column for each bucket that several texts have, and one for the intercept."""

    def __init__(self, features: list[RaggedArray]) -> None:
        counts = sum(np.bincount(buckets.values, minlength=BUCKET_COUNT) for buckets in features)
        document_counts = np.asarray(counts)
        self._idfs = 1 + np.log((1 + features[0].row_count) / (1 + document_counts)).clip(0)
        self._squared_idfs = np.square(self._idfs, dtype=np.float32)
        self._buckets = np.flatnonzero(document_counts >= MIN_DOCUMENT_COUNT)
        self._norm_floors = np.array(
            [max(np.median(self._compute_norms(buckets)), 1) for buckets in features], np.float32
        )
        self.matrix = self.transform_features(features)

    def transform_features(self, features: list[RaggedArray]) -> sparse.csr_array:
        """Return the rows of other texts, with the same columns and scaling."""
        row_count = features[0].row_count
        matrix = sparse.csr_array((row_count, len(self._buckets)))
        for buckets, block, floor in zip(features, BLOCKS, self._norm_floors, strict=True):
            scales = block.norm / np.maximum(self._compute_norms(buckets), floor)
            values = self._idfs[buckets.values] * np.repeat(scales, buckets.sizes)
            matrix += sparse.csr_array((values, *buckets), (row_count, BUCKET_COUNT))[
                :, self._buckets
            ]
        return sparse.hstack([matrix, sparse.csr_array(np.ones((row_count, 1)))], format="csr")

    def count_near_duplicates(self, rows: Array) -> Array:
        """Estimate the size of each row's group of near-duplicates among `rows`.

        Rows are grouped by a bottom-k sketch: their first columns, since buckets are hashes. A
        random tail rarely changes it, because its n-grams occur once and have no column.
        """
        matrix = self.matrix[rows].sorted_indices()
        sketches = RaggedArray(matrix.indices, matrix.indptr).to_series().list.head(SKETCH_SIZE)
        return sketches.to_frame("sketch").select(pl.len().over("sketch")).to_series().to_numpy()

    def fill_classifier(self, classifier: Classifier, coefficients: Array) -> Classifier:
        """Return `classifier` with the arrays that reproduce `matrix @ coefficients`."""
        weights = np.zeros(BUCKET_COUNT, np.float32)
        weights[self._buckets] = coefficients[:-1] * self._idfs[self._buckets]
        return replace(
            classifier,
            intercept=float(coefficients[-1]),
            weights=weights,
            squared_idfs=self._squared_idfs,
            norm_floors=self._norm_floors,
        )

    def _compute_norms(self, buckets: RaggedArray) -> Array:
        return np.asarray(np.sqrt(sum_by_row(buckets, self._squared_idfs)))
