"""A bounded sample of distinct texts that does not depend on their order."""

import polars as pl

_BATCH_ROWS = 100_000


class TextSample:
    """Keeps the `max_size` texts with the lowest hashes (bottom-k sampling)."""

    def __init__(self, max_size: int) -> None:
        self._max_size = max_size
        self._rows = pl.DataFrame(schema={"text": pl.String, "hash": pl.UInt64})
        self._pending: list[pl.DataFrame] = []

    @property
    def texts(self) -> pl.Series:
        self._merge_pending()
        return self._rows["text"]

    @property
    def sampling_rate(self) -> float:
        """The fraction of the hash range that the sample covers."""
        self._merge_pending()
        return self._rows["hash"][-1] / 2**64 if len(self._rows) == self._max_size else 1.0

    def add_texts(self, texts: pl.Series) -> None:
        # The first batch is sorted whole, but only the lowest hashes of each later one.
        for start in range(0, len(texts), _BATCH_ROWS):
            self._add_batch(texts.slice(start, _BATCH_ROWS))

    def _add_batch(self, texts: pl.Series) -> None:
        added = pl.DataFrame({"text": texts, "hash": texts.hash()})
        if len(self._rows) == self._max_size:
            added = added.filter(pl.col("hash") < self._rows["hash"].last())
        # Concatenation copies each text, which would otherwise keep its whole batch in memory.
        self._pending.append(added.with_columns(pl.concat_str("text", pl.lit(""))))
        if sum(map(len, self._pending)) >= self._max_size:
            self._merge_pending()

    def _merge_pending(self) -> None:
        if self._pending:
            rows = pl.concat([self._rows, *self._pending]).unique("hash").sort("hash")
            self._rows = rows.head(self._max_size).with_columns(pl.concat_str("text", pl.lit("")))
            self._pending = []
