import numpy as np
import polars as pl
import pytest

from microclust.topics import embeddings
from microclust.topics.embeddings import WordVectors
from microclust.topics.vocabulary import Vocabulary


def make_word_lists(*texts):
    return pl.Series([text.split() for text in texts], dtype=pl.List(pl.String))


def test_texts_without_shared_words_are_similar_if_their_words_cooccur(monkeypatch):
    monkeypatch.setattr(embeddings, "COMPONENT_COUNT", 2)
    texts = make_word_lists("loan credit", "credit cash", "cash loan", "song tune", "tune choir")
    vocabulary = Vocabulary.from_word_lists(texts)
    word_vectors = WordVectors.from_tfidf(
        vocabulary.compute_tfidf(vocabulary.encode_words(texts)), seed=0
    )
    vectors = word_vectors.embed_texts(
        vocabulary.compute_tfidf(vocabulary.encode_words(make_word_lists("loan", "cash", "song")))
    )
    loan, cash, song = vectors
    assert loan @ cash > 0.9 > 0.1 > loan @ song
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1)


def test_training_uses_only_the_highest_weighted_words_of_a_text(monkeypatch):
    monkeypatch.setattr(embeddings, "MAX_WORDS_PER_TEXT", 2)
    texts = make_word_lists("common loan cash", "common song tune")
    vocabulary = Vocabulary.from_word_lists(texts)
    word_vectors = WordVectors.from_tfidf(
        vocabulary.compute_tfidf(vocabulary.encode_words(texts)), seed=0
    )
    is_unused = np.abs(word_vectors.cooccurrence_vectors).sum(axis=1) < 1e-5
    assert vocabulary.words.filter(is_unused).to_list() == ["common"]
