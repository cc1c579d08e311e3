import polars as pl

from microclust.topics.vocabulary import Vocabulary

WORD_LISTS = pl.Series([["贷款", "我们", "138", "xxxx", "qq5"], [], ["贷款", "利息", "you"]])


def test_vocabulary_excludes_numbers_repeated_letters_and_function_words():
    assert Vocabulary.from_word_lists(WORD_LISTS).words.to_list() == ["贷款", "利息"]


def test_word_counts_omit_unknown_words():
    vocabulary = Vocabulary.from_word_lists(WORD_LISTS)
    word_lists = pl.Series([["利息", "陌生", "利息", "贷款"], [], ["陌生"], ["贷款"]])
    counts = vocabulary.count_words(vocabulary.encode_words(word_lists))
    assert counts.toarray().tolist() == [[1, 2], [0, 0], [0, 0], [1, 0]]
