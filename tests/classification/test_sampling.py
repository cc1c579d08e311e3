import polars as pl
import pytest

from microclust.classification import sampling
from microclust.settings import ScoringSettings


def sample_texts(texts, batch_size, author=None):
    sampler = sampling.TextSampler(ScoringSettings(allow_authors=["staff"]))
    comments = pl.DataFrame({"text": texts}).with_columns(author=pl.lit(author, pl.String))
    for batch in comments.iter_slices(batch_size):
        sampler.add_comments(batch)
    return sampler.get_sample()


def test_sample_is_bounded_and_independent_of_order_batches_and_copies(monkeypatch):
    monkeypatch.setattr(sampling, "MAX_RANDOM_TEXTS", 200)
    texts = [f"remark {index}" for index in range(4000)] + ["Check out my page", "加我微信"]
    sample = sample_texts(texts, 4002)
    assert sample.equals(sample_texts(texts[::-1] * 2, 333))
    assert len(sample) == 202
    assert sample["sample_weight"].min() == pytest.approx(200 / 4000, rel=0.3)


def test_allowed_authors_are_not_sampled():
    assert sample_texts(["加我微信"], 1, author="staff").is_empty()
