"""A bounded sample of a night's distinct texts that does not depend on their order."""

import polars as pl

from microclust.clustering.text_sample import TextSample
from microclust.runtime.ragged_array import RaggedArray
from microclust.schemas import SAMPLE_SCHEMA
from microclust.settings import ScoringSettings
from microclust.text.code_points import decode_code_points
from microclust.text.pattern_search import PatternTrie
from microclust.text.phrase_matching import load_built_in_phrases

MAX_RANDOM_TEXTS = 10_000
MAX_SOLICITING_TEXTS = 2_000


class TextSampler:
    """Keeps the texts with the lowest hashes (bottom-k sampling), in two strata.

    Adverts are rare in a large night, so those with a soliciting phrase are sampled separately.
    """

    def __init__(self, settings: ScoringSettings) -> None:
        phrases = pl.Series([*load_built_in_phrases()["soliciting"], *settings.phrases])
        # The trie is about three times as fast as `contains_any` with this many phrases.
        self._phrases = PatternTrie.from_patterns(_decode_lowercase(phrases.filter(phrases != "")))
        self._allowed_authors = settings.allow_authors
        self._others = TextSample(MAX_RANDOM_TEXTS)
        self._soliciting = TextSample(MAX_SOLICITING_TEXTS)

    def add_comments(self, comments: pl.DataFrame) -> None:
        """Add a frame that has author and text."""
        is_allowed = pl.col("author").is_in(self._allowed_authors).fill_null(False)
        texts = comments.select("author", "text").filter(~is_allowed)["text"]
        matches = self._phrases.find_matches(_decode_lowercase(texts))
        is_soliciting = pl.repeat(False, len(texts), eager=True).scatter(matches["index"], True)
        self._soliciting.add_texts(texts.filter(is_soliciting))
        self._others.add_texts(texts.filter(~is_soliciting))

    def get_sample(self) -> pl.DataFrame:
        """Return `SAMPLE_SCHEMA`. The weights undo the oversampling of either stratum."""
        strata = self._others, self._soliciting
        min_rate = min(stratum.sampling_rate for stratum in strata)
        return pl.concat(
            stratum.texts.to_frame().with_columns(sample_weight=min_rate / stratum.sampling_rate)
            for stratum in strata
        ).cast(SAMPLE_SCHEMA)


def _decode_lowercase(texts: pl.Series) -> RaggedArray:
    """Return the code points of `texts`, with A to Z in lower case."""
    codes, offsets = decode_code_points(texts)
    is_capital = (codes >= ord("A")) & (codes <= ord("Z"))
    codes[is_capital] += ord("a") - ord("A")
    return RaggedArray(codes, offsets)
