"""The description of a flood, which decides membership in a run and under a verdict."""

from collections.abc import Iterable

import polars as pl
from pydantic import BaseModel

from microclust.clustering.frame_schemas import FLOOD_SCHEMA


class Flood(BaseModel, frozen=True):
    core: list[int]
    """The hashes of the tokens that most members have."""
    bigrams: list[int]
    """Those of the core and of any slot's values. What they do not cover must be noise."""
    noise_alphabet: str
    """The Chinese characters that the noise is drawn from."""
    min_noise_length: int
    max_noise_length: int
    """The usual range, in tokens. Anything beyond it was probably added by someone else."""
    has_payload: bool


def encode_floods(floods: Iterable[Flood]) -> pl.DataFrame:
    return pl.DataFrame([flood.model_dump() for flood in floods], FLOOD_SCHEMA)


def decode_floods(floods: pl.DataFrame) -> list[Flood]:
    return [Flood(**row) for row in floods.iter_rows(named=True)]
