"""The intermediate results of comparing two texts, A and B.

The conclusions come from `find_matches` and `compare_roles`, as they do in a run.
"""

from dataclasses import dataclass

import polars as pl

from microclust.clustering.reference_search import find_matches
from microclust.roles.comparison import HAS_DIFFERENT_ROLE, IS_REWORDED, compare_roles
from microclust.roles.profiles import build_profiles
from microclust.settings import MatchSettings, Measure, SimilaritySettings
from microclust.text.code_points import decode_code_points
from microclust.text.normalization import normalize_texts
from microclust.text.phonetic_tokens import convert_to_pinyin, hash_phonetic_tokens
from microclust.text.shingles import SHINGLE_WIDTHS, compute_effective_lengths
from microclust.text.word_segmentation import segment_words

# By column of `compare_roles(B, A)`.
_ROLE_DIFFERENCES = {
    "adds_commentary": "B adds commentary (a clause, a negation, an objection or a quotation)",
    "omits_commentary": "A adds commentary (a clause, a negation, an objection or a quotation)",
    "adds_payload": "B adds a payload (a contact or a soliciting phrase)",
    "omits_payload": "A adds a payload (a contact or a soliciting phrase)",
}


@dataclass(frozen=True)
class Overlap:
    """The shingles of two texts under one measure."""

    measure: Measure
    left_shingles: list[str]
    right_shingles: list[str]

    @property
    def shared_shingles(self) -> list[str]:
        right_shingles = set(self.right_shingles)
        return [shingle for shingle in self.left_shingles if shingle in right_shingles]

    @property
    def union_size(self) -> int:
        return len({*self.left_shingles, *self.right_shingles})

    @property
    def similarity(self) -> float:
        return len(self.shared_shingles) / max(self.union_size, 1)


@dataclass(frozen=True)
class RoleExplanation:
    roles: list[str]
    """The role that each text has when it is read alone."""
    payloads: list[list[str]]
    """Each text's contacts and soliciting phrases."""
    has_same_role: bool
    reason: str


@dataclass(frozen=True)
class MatchExplanation:
    normalized_texts: list[str]
    token_counts: list[int]
    """Effective lengths in phonetic tokens, which `min_length` applies to."""
    overlaps: list[Overlap]
    is_match: bool
    reason: str


def explain_match(texts: pl.Series, settings: SimilaritySettings) -> MatchExplanation:
    """Explain whether the two raw `texts` match."""
    normalized = normalize_texts(texts)
    code_points = decode_code_points(normalized)
    token_counts = compute_effective_lengths(
        code_points, hash_phonetic_tokens(code_points), limit=len(code_points.values) + 1
    ).tolist()
    overlaps = [_compute_overlap(normalized, measure, settings) for measure in settings.measures]
    is_match = not find_matches(texts[:1], texts[1:], settings).is_empty()

    if "" in normalized:
        reason = "a text that normalizes to an empty string matches only its exact duplicates"
    elif normalized[0] == normalized[1]:
        reason = "the normalized texts are equal"
    elif min(token_counts) < settings.min_length:
        reason = (
            f"a text of fewer than {settings.min_length} phonetic tokens (min_length) "
            "matches only an equal normalized text"
        )
    else:
        best = max(overlaps, key=lambda overlap: overlap.similarity)
        relation = "at least" if is_match else "below"
        reason = (
            f"the similarity by {best.measure}, {best.similarity:.2f}, "
            f"is {relation} the threshold {settings.threshold}"
        )
    return MatchExplanation(normalized.to_list(), token_counts, overlaps, is_match, reason)


def explain_roles(texts: pl.Series, settings: MatchSettings) -> RoleExplanation:
    """Explain whether the two raw `texts` have the same role."""
    comparison = compare_roles(texts[1:], texts[:1], settings)
    has_same_role = not comparison.select(HAS_DIFFERENT_ROLE).item()
    if not has_same_role:
        reason = "; ".join(text for name, text in _ROLE_DIFFERENCES.items() if comparison[name][0])
    elif comparison.select(IS_REWORDED).item():
        reason = "only a clause is reworded, though a verdict on one may not reach the other"
    elif comparison["changes_payload"][0]:
        reason = "only a contact or phrase is replaced, though `ok` on A does not reach B"
    else:
        reason = "neither adds commentary or a payload to the other"
    profiles = build_profiles(texts, settings)
    payloads = profiles.select(pl.concat_list("contacts", pl.col("phrases").list.sort()))
    return RoleExplanation(
        profiles["role"].to_list(), payloads.to_series().to_list(), has_same_role, reason
    )


def _compute_overlap(
    normalized: pl.Series, measure: Measure, settings: SimilaritySettings
) -> Overlap:
    if measure == "words":
        left, right = segment_words(normalized, settings).to_list()
    else:
        left, right = (pinyin.split() for pinyin in convert_to_pinyin(normalized))
    width = SHINGLE_WIDTHS[measure]
    return Overlap(measure, _build_shingles(left, width), _build_shingles(right, width))


def _build_shingles(tokens: list[str], width: int) -> list[str]:
    """Return the distinct n-grams of `width` tokens, in order of first occurrence."""
    starts = range(len(tokens) - width + 1)
    return list(dict.fromkeys(" ".join(tokens[start : start + width]) for start in starts))
