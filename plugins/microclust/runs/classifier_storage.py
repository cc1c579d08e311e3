"""Stores a run's classifier as Parquet, beside the counts that describe its training."""

from io import BytesIO

import polars as pl
from sqlalchemy import Connection

from microclust.store.tables import classifiers


def insert_classifier(connection: Connection, run_id: int, classifier: pl.DataFrame) -> None:
    """Insert `classifier`, which has `CLASSIFIER_SCHEMA`. It compresses to at most 3 MB."""
    classifier.write_parquet(content := BytesIO(), compression_level=1)
    summary = classifier.select(
        pl.col("counts").struct.unnest(), "rule_trust", is_trained=pl.col("weights").list.len() > 0
    )
    for row in summary.iter_rows(named=True):
        connection.execute(
            classifiers.insert().values(run_id=run_id, content=content.getvalue(), **row)
        )
