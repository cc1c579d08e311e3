"""The standard scikit-learn pipeline: jieba words, TF-IDF, LSA and k-means++.

python -m benchmarks.topics_baseline DUMP.parquet K
"""

import sys

import numpy as np
import polars as pl
import rjieba
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

LSA_DIMENSIONS = 100


def compute_tf_idf(texts: pl.Series) -> csr_matrix:
    # rjieba is jieba in Rust, so that segmentation does not dominate the baseline's time.
    documents = (" ".join(rjieba.cut(text)) for text in texts)
    return TfidfVectorizer(min_df=2, sublinear_tf=True, dtype=np.float32).fit_transform(documents)


def predict_topics(tf_idf: csr_matrix, topic_count: int, seed: int) -> NDArray[np.int32]:
    vectors = normalize(TruncatedSVD(LSA_DIMENSIONS, random_state=seed).fit_transform(tf_idf))
    return KMeans(topic_count, random_state=seed).fit_predict(vectors)


if __name__ == "__main__":
    dump, k = sys.argv[1:]
    predict_topics(compute_tf_idf(pl.read_parquet(dump, columns=["text"])["text"]), int(k), seed=0)
