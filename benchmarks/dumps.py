"""Generates large and worst-case dumps from fragments of a real one."""

import numpy as np
import polars as pl
import pyarrow.parquet as pq

BATCH_ROWS = 500_000
ADVERT = "招聘居家兼职，每天两小时，工资日结，无需押金，学生宝妈都能做，有意者加扣扣"
COMMON_CHARACTER_COUNT = 2_500
FURNITURE_ADVERT = "厂家直销真皮沙发茶几全屋定制免费量尺送货到家"
ENGLISH_ADVERT = "Earn five hundred dollars a day from home, message me for details "


def write_distinct_comments(texts, row_count, path):
    """Write distinct comments with real lengths and character pairs, 5% of them near-copies.

    A comment is a few pieces of real text, and a piece is two real fragments spliced together. The
    pool of pieces grows with `row_count`, so each is used about as often at every size.
    """
    rng = np.random.default_rng(0)
    fragments = texts.str.extract_all(r"\p{Han}{3,4}").explode().drop_nulls().rechunk()
    lengths = texts.str.len_chars().clip(7, 140).to_numpy()

    def pick_fragments(numbers, salt):
        mixed = (numbers.astype(np.uint64) * np.uint64(salt)) >> np.uint64(20)
        return fragments.gather(mixed % np.uint64(len(fragments)))

    def generate_batch(start):
        count = min(BATCH_ROWS, row_count - start)
        sizes = np.maximum(rng.choice(lengths, count) // 8, 1)
        pool = rng.integers(2 * row_count, size=sizes.sum())
        fragments = pick_fragments(pool, 0x9E3779B97F4A7C15) + pick_fragments(
            pool, 0xC2B2AE3D27D4EB4F
        )
        pieces_by_comment = pl.DataFrame(
            {"owner": np.repeat(np.arange(count), sizes), "piece": fragments}
        )
        joined = pieces_by_comment.group_by("owner", maintain_order=True).agg(
            pl.col("piece").str.join("，")
        )
        sources = np.where(rng.random(count) < 0.05, rng.integers(count, size=count), range(count))
        # A suffix that encodes the row's number makes every comment distinct.
        numbers = np.arange(start, start + count)
        suffixes = _to_han_characters(numbers % 6000) + _to_han_characters(numbers // 6000)
        return _add_metadata_columns(
            joined["piece"].gather(sources) + suffixes, start, row_count, rng
        )

    _write_parquet(map(generate_batch, range(0, row_count, BATCH_ROWS)), path)


def get_flood_generators(texts, row_count):
    """Return a generator function for each worst case, by its label."""
    rng = np.random.default_rng(0)

    def generate_random_texts(count, length):
        return pl.select(
            pl.concat_str(_to_han_characters(rng.integers(6000, size=count)) for _ in range(length))
        ).to_series()

    def generate_common_texts(length):
        characters = texts.head(30_000).str.extract_all(r"\p{Han}").explode().drop_nulls()
        counts = characters.rename("character").value_counts().sort("count", "character")
        alphabet = counts["character"].tail(COMMON_CHARACTER_COUNT)
        draws = rng.integers(len(alphabet), size=(length, row_count))
        return pl.select(pl.concat_str(map(alphabet.gather, draws))).to_series()

    def generate_templated_texts(count, slot_count, value_count):
        parts = [
            ADVERT[2 * slot : 2 * slot + 2] + generate_random_texts(value_count, 4)
            for slot in range(slot_count)
        ]
        return pl.select(
            pl.concat_str(part.gather(rng.integers(value_count, size=count)) for part in parts)
        ).to_series()

    def generate_variants(contacts):
        numbers = pl.Series(500_000_001 + rng.integers(contacts, size=row_count)).cast(str)
        return ADVERT + numbers + "，" + generate_random_texts(row_count, 3)

    def generate_long_comments():
        # Each is 200 real comments concatenated.
        fragments = texts.sample(row_count, with_replacement=True, seed=0).to_frame("text")
        joined = fragments.group_by(pl.int_range(pl.len()) // 200).agg(
            pl.col("text").str.join("。")
        )
        return joined["text"]

    return {
        "variants of one advert": lambda: generate_variants(1),
        "the same, each with its own QQ number": lambda: generate_variants(10**8),
        "3 slots of 100 values": lambda: ADVERT + generate_templated_texts(row_count, 3, 100),
        "5 random characters appended": lambda: (
            FURNITURE_ADVERT + generate_random_texts(row_count, 5)
        ),
        "5 common characters appended": lambda: FURNITURE_ADVERT + generate_common_texts(5),
        "14 random characters appended": lambda: ADVERT[:24] + generate_random_texts(row_count, 14),
        "1 to 30 random characters appended": lambda: (
            ADVERT[:24]
            + generate_random_texts(row_count, 30).str.head(
                pl.Series(rng.integers(1, 31, row_count))
            )
        ),
        "6 random characters in the middle": lambda: (
            FURNITURE_ADVERT[:10] + generate_random_texts(row_count, 6) + FURNITURE_ADVERT[10:]
        ),
        "a short advert": lambda: "看我主页有福利" + generate_random_texts(row_count, 6),
        "an English advert": lambda: (
            ENGLISH_ADVERT + pl.Series(rng.bytes(4).hex() for _ in range(row_count))
        ),
        "8 slots of 20 values, and a QQ number": lambda: (
            generate_templated_texts(row_count, 8, 20) + " QQ83920174"
        ),
        "8 slots of 20 values, a tenth as many": lambda: generate_templated_texts(
            row_count // 10, 8, 20
        ),
        "8 slots of 20 values, beside the dump": lambda: pl.concat(
            [texts, generate_templated_texts(row_count, 8, 20)]
        ),
        "long comments, a 200th as many": generate_long_comments,
    }


def write_texts(texts, path):
    _write_parquet([_add_metadata_columns(texts, 0, len(texts), np.random.default_rng(0))], path)


def _to_han_characters(numbers):
    return pl.Series([chr(0x4E00 + number) for number in range(6000)]).gather(numbers)


def _add_metadata_columns(texts, start, row_count, rng):
    count = len(texts)
    return pl.DataFrame(
        {
            "id": np.arange(start, start + count),
            "author": "u" + pl.Series(rng.integers(row_count // 2 + 1, size=count)).cast(str),
            "post": "p" + pl.Series(rng.integers(row_count // 100 + 1, size=count)).cast(str),
            "time": np.datetime64("2026-12-03", "ms") + rng.integers(86_400_000, size=count),
            "text": texts,
        }
    )


def _write_parquet(frames, path):
    tables = (frame.to_arrow() for frame in frames)
    first = next(tables)
    with pq.ParquetWriter(path, first.schema) as writer:
        writer.write_table(first, row_group_size=100_000)
        for table in tables:
            writer.write_table(table, row_group_size=100_000)
