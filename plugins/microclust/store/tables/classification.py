"""Classifiers, and the examples that `microclust train` imported."""

from dataclasses import fields

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Integer,
    LargeBinary,
    Table,
)

from microclust.schemas import TrainingCounts
from microclust.store.column_types import IdType, LongText, UtcDateTime, UtcNow
from microclust.store.tables.base import MAX_BLOB_BYTES, metadata

classifiers = Table(
    "classifiers",
    metadata,
    Column("run_id", IdType, primary_key=True, autoincrement=False),
    Column("is_trained", Boolean, nullable=False),
    Column("rule_trust", Double, nullable=False),
    *(Column(field.name, Integer, nullable=False) for field in fields(TrainingCounts)),
    # A Parquet file of `CLASSIFIER_SCHEMA`.
    Column("content", LargeBinary(MAX_BLOB_BYTES), nullable=False),
)

training_imports = Table(
    "training_imports",
    metadata,
    Column("import_id", IdType, primary_key=True),
    Column("dump", LongText, nullable=False),
    Column("label_column", LongText, nullable=False),
    Column("spam_texts", Integer, nullable=False),
    Column("ok_texts", Integer, nullable=False),
    Column("imported_at", UtcDateTime, nullable=False, server_default=UtcNow()),
    Column("withdrawn_at", UtcDateTime),
    sqlite_autoincrement=True,
)

imported_examples = Table(
    "imported_examples",
    metadata,
    Column("import_id", IdType, primary_key=True),
    Column("text_hash", BigInteger, primary_key=True),
    Column("is_spam", Boolean, nullable=False),
    Column("text", LongText, nullable=False),
)
