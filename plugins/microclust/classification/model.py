"""A trained classifier, and its form as a frame."""

from dataclasses import asdict, dataclass, field
from typing import Self

import numpy as np
import polars as pl

from microclust.classification.features import BLOCKS, sum_by_row
from microclust.runtime.array_types import Array
from microclust.runtime.ragged_array import RaggedArray
from microclust.schemas import CLASSIFIER_SCHEMA, TrainingCounts
from microclust.scoring.classifier_state import ClassifierState


def _create_empty_array() -> Array:
    return np.empty(0, np.float32)


@dataclass(frozen=True)
class Classifier:
    """A linear model. Its arrays are empty if there was too little to learn from."""

    counts: TrainingCounts
    rule_trust: float
    """The factor on the text rules' points: 1, or less if the site's labels contradict them."""
    intercept: float = 0.0
    weights: Array = field(default_factory=_create_empty_array)
    """Each bucket's coefficient times its inverse document frequency (IDF)."""
    squared_idfs: Array = field(default_factory=_create_empty_array)
    norm_floors: Array = field(default_factory=_create_empty_array)
    """Each block's median norm. Without a floor, a text's few n-grams would each weigh too much."""

    @classmethod
    def from_frame(cls, frame: pl.DataFrame) -> Self:
        arrays = {
            name: frame[name][0].to_numpy(writable=True)
            for name in ("weights", "squared_idfs", "norm_floors")
        }
        scalars = frame.drop(*arrays).row(0, named=True)
        return cls(TrainingCounts(**scalars.pop("counts")), **scalars, **arrays)

    def to_frame(self) -> pl.DataFrame:
        """Return one row of `CLASSIFIER_SCHEMA`."""
        columns = {
            name: pl.Series(value).implode() if isinstance(value, np.ndarray) else [value]
            for name, value in asdict(self).items()
        }
        return pl.DataFrame(columns, CLASSIFIER_SCHEMA)

    @property
    def is_trained(self) -> bool:
        return len(self.weights) > 0

    @property
    def is_supervised(self) -> bool:
        """Whether it learned from texts that were labelled spam, not only from rule hits."""
        return self.is_trained and self.counts.judged_spam + self.counts.imported_spam > 0

    def get_state(self) -> ClassifierState:
        has_imported_labels = self.is_trained and self.counts.imported_ok > 0
        return ClassifierState(
            self.rule_trust, self.is_trained, self.is_supervised, has_imported_labels
        )

    def compute_margins(self, features: list[RaggedArray]) -> Array:
        """Return the log-odds of spam for each text of `features`."""
        margins = np.full(features[0].row_count, self.intercept)
        for buckets, block, floor in zip(features, BLOCKS, self.norm_floors, strict=True):
            norms = np.sqrt(sum_by_row(buckets, self.squared_idfs))
            margins += sum_by_row(buckets, self.weights) * block.norm / np.maximum(norms, floor)
        return margins
