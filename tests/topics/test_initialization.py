import numpy as np
import pytest

from microclust import MicroclustError
from microclust.topics.canopies import build_canopies, normalize_rows
from microclust.topics.initialization import choose_map_thresholds, initialize_centroids
from microclust.topics.kmeans import assign_labels
from microclust.topics.settings import TopicSettings


def make_blobs(sizes):
    rng = np.random.default_rng(0)
    true_labels = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    return normalize_rows(
        np.eye(24)[true_labels] + rng.normal(0, 0.05, (len(true_labels), 24))
    ), true_labels


def run_initialization(points, **settings):
    settings = TopicSettings(**settings)
    return initialize_centroids(
        build_canopies(points, choose_map_thresholds(points, settings)), points, settings
    )


@pytest.mark.parametrize("sizes", [[200, 200], [300, 100, 50, 50], [60] * 9])
def test_topic_count_is_estimated_from_the_data(sizes):
    points, true_labels = make_blobs(sizes)
    centroids = run_initialization(points).centroids
    assert len(centroids.means) == len(
        set(zip(true_labels, assign_labels(points, centroids), strict=True))
    )
    assert len(centroids.means) == len(sizes)


@pytest.mark.parametrize("k", [1, 2, 7, 60])
def test_k_overrides_the_estimated_topic_count(k):
    assert len(run_initialization(make_blobs([40] * 3)[0], k=k).centroids.means) == k


def test_topic_count_is_at_most_the_distinct_point_count():
    assert len(run_initialization(np.eye(3).repeat(5, axis=0), k=10).centroids.means) == 3


def test_t1_and_t2_apply_to_reduce_step_and_small_canopies_are_dropped():
    thresholds, centroids = run_initialization(make_blobs([300, 300, 1, 1])[0], t1=0.5, t2=0.4)
    assert thresholds == (0.5, 0.4)
    assert len(centroids.means) == 2


def test_t3_and_t4_set_the_reduce_thresholds():
    assert (
        len(
            run_initialization(
                make_blobs([50, 50])[0], t1=0.5, t2=0.4, t3=1.9, t4=1.8
            ).centroids.means
        )
        == 1
    )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"t1": 0.5}, "Give t1 and t2 together"),
        ({"t3": 0.1, "t4": 0.2}, "t3 must be at least t4"),
        ({"t1": float("nan"), "t2": 0.2}, "t1: "),
        ({"k": 0}, "k: "),
    ],
)
def test_invalid_settings_are_rejected(settings, message):
    with pytest.raises(MicroclustError, match=message):
        TopicSettings.validate_values(**settings)
