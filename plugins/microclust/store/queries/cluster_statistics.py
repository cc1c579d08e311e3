"""A cluster's comments, aggregated by variant, author, post and time."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

import polars as pl
from sqlalchemy import BigInteger, Connection, select
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from microclust.store import bulk_io
from microclust.store.queries.clusters import Cluster
from microclust.store.queries.comments import read_texts
from microclust.store.queries.rows import RowRange
from microclust.store.tables import comments

MINUTE, HOUR, DAY = 60, 3600, 86_400
MAX_BIN_COUNT = 60
BIN_WIDTHS_SECONDS = (
    *(minutes * MINUTE for minutes in (1, 5, 10, 30)),
    *(hours * HOUR for hours in (1, 3, 6, 12, 24)),
)
"""If none of these is wide enough, a bin is a whole number of days."""
WEAKEST_VARIANT_COUNT = 3

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Variant(NamedTuple):
    """Comments that are equal after normalization. `text` is the first of them."""

    text: str
    similarity: float
    comment_count: int


class TimelineBin(NamedTuple):
    start: datetime
    comment_count: int


@dataclass(frozen=True)
class Timeline:
    """A histogram of posting times."""

    first_posted_at: datetime
    last_posted_at: datetime
    bin_seconds: int
    bins: list[TimelineBin]


@dataclass(frozen=True)
class ClusterStatistics:
    variants: list[Variant]
    """The requested range, most frequent first."""
    weakest_variants: list[Variant]
    """The least similar to the representative. Empty if they would be half of all variants."""
    author_counts: dict[str, int]
    post_counts: dict[str, int]
    timeline: Timeline | None


def read_cluster_statistics(
    connection: Connection, cluster: Cluster, variant_range: RowRange, top_count: int
) -> ClusterStatistics:
    """Aggregate the cluster's comments, keeping the `top_count` most frequent authors and posts."""
    # On a large cluster, one read is twice as fast as a GROUP BY query for each aggregate.
    query = select(
        *comments.c["record", "variant", "similarity", "author", "post"],
        EpochSeconds(comments.c.posted_at).label("epoch_seconds"),
    )
    members = bulk_io.read_frame(
        connection, query.where(comments.c.cluster_id == cluster.cluster_id)
    )
    variants = (
        members.group_by("variant")
        .agg(pl.min("record", "similarity"), comment_count=pl.len())
        .drop("variant")
        .sort("comment_count", "similarity", "record", descending=[True, True, False])
    )
    requested = variants.slice(variant_range.offset, variant_range.limit)
    weakest_count = WEAKEST_VARIANT_COUNT if len(variants) > 2 * WEAKEST_VARIANT_COUNT else 0
    weakest = variants.sort("similarity", "record").head(weakest_count)
    texts = read_texts(connection, cluster.run_id, [*requested["record"], *weakest["record"]])

    def attach_texts(frame: pl.DataFrame) -> list[Variant]:
        return [Variant(texts[record], *values) for record, *values in frame.rows()]

    return ClusterStatistics(
        variants=attach_texts(requested),
        weakest_variants=attach_texts(weakest),
        author_counts=_count_top_values(members["author"], top_count),
        post_counts=_count_top_values(members["post"], top_count),
        timeline=build_timeline(members["epoch_seconds"]),
    )


def _count_top_values(values: pl.Series, limit: int) -> dict[str, int]:
    counts = values.drop_nulls().value_counts()
    return dict(counts.sort("count", values.name, descending=[True, False]).head(limit).rows())


def build_timeline(epoch_seconds: pl.Series) -> Timeline | None:
    """Bin the non-null `epoch_seconds`, or return None if there are none."""
    seconds = epoch_seconds.drop_nulls().sort()
    if seconds.is_empty():
        return None
    first, last = seconds[0], seconds[-1]
    span = last - first
    width = next(
        (width for width in BIN_WIDTHS_SECONDS if span < width * MAX_BIN_COUNT),
        DAY * (span // (DAY * MAX_BIN_COUNT) + 1),
    )
    start = first - first % min(width, HOUR)
    counts = dict(((seconds - start) // width).value_counts().rows())
    bins = [
        TimelineBin(_convert_to_datetime(start + index * width), counts.get(index, 0))
        for index in range(max(counts) + 1)
    ]
    return Timeline(_convert_to_datetime(first), _convert_to_datetime(last), width, bins)


def _convert_to_datetime(epoch_seconds: int) -> datetime:
    return _EPOCH + timedelta(seconds=epoch_seconds)


class EpochSeconds(FunctionElement[int]):
    """A timestamp as Unix time, which is much cheaper to fetch than a datetime."""

    type = BigInteger()
    inherit_cache = True


@compiles(EpochSeconds)
def _compile_epoch_seconds(element: EpochSeconds, compiler: SQLCompiler, **options: Any) -> str:
    return {
        "sqlite": "CAST(strftime('%s', {}) AS INTEGER)",
        "postgresql": "CAST(floor(date_part('epoch', {})) AS BIGINT)",
        "mysql": "TIMESTAMPDIFF(SECOND, '1970-01-01', {})",
    }[compiler.dialect.name].format(compiler.process(element.clauses, **options))
