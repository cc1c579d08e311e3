from datetime import UTC, date, datetime, timedelta
from random import Random

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from microclust.moderation.verdict_subjects import Subjects
from microclust.moderation.verdicts import record_verdicts
from microclust.runs.history_storage import iter_history
from microclust.runs.retention import prune_runs
from microclust.schemas import HISTORY_SCHEMA
from microclust.scoring.history_weights import MAX_AUTHORS_OF_COPIED_TEXT
from microclust.scoring.posting_history import HistoryComparison, hash_postings
from microclust.settings import Settings
from microclust.stages.local_runner import run_locally
from microclust.text.shingles import hash_strings
from tests.support.run_builders import make_date

REMARKS = [
    "这座桥修了三年总算通车了，以后上班能少绕半个钟头",
    "小时候外婆家门口也有这样一棵很大的桂花树",
    "导演把结尾改成开放式的，我反而觉得更有味道",
    "昨晚那场雨下得太急，阳台上的衣服全都白洗了",
]


def build_night(day, comments):
    """`comments` are (author, text), in order of time."""
    start = datetime(2026, 3, day, tzinfo=UTC)
    return pl.DataFrame(
        [
            (f"{day}/{index}", author, start + timedelta(minutes=7 * index), text)
            for index, (author, text) in enumerate(comments)
        ],
        {"id": pl.String, "author": pl.String, "time": pl.Datetime("us", "UTC"), "text": pl.String},
        orient="row",
    )


def compare_nights(nights):
    """Return (author, text, night_count, copy_count) for the last night's recurrences."""
    history = [HISTORY_SCHEMA.to_frame()]
    for day, night in enumerate(nights, 1):
        comments = (
            night.rename({"id": "comment_id", "time": "posted_at"})
            .with_row_index("row")
            .with_columns(id_source=pl.lit("site"), variant=hash_strings(night["text"]))
        )
        postings = hash_postings(comments)
        batches = [postings.clear(), *postings.iter_slices(3)]
        comparison = HistoryComparison(batches, history, Settings(day=make_date(day)))
        tonight, recurrences = comparison.confirm_candidates(comments)
        history = [*history, *tonight]
    rows = recurrences.join(comments, on="row")
    return set(rows.select("author", "text", "night_count", "copy_count").rows())


def find_recurrences(*nights):
    return compare_nights([build_night(day, night) for day, night in enumerate(nights, 1)])


def find_expected_recurrences(nights):
    first_authors, copies, days = {}, set(), {}
    for day, night in enumerate(nights):
        for author, text in night:
            days.setdefault((author, text), set()).add(day)
            if first_authors.setdefault(text, author) != author:
                copies.add((author, text))
    expected = set()
    for author, text in nights[-1]:
        night_count = len(days[author, text])
        is_new_copy = night_count == 1 and (author, text) in copies
        copy_count = is_new_copy * sum(copier == author for copier, _ in copies)
        if night_count > 1 or copy_count > 1:
            expected.add((author, text, night_count, copy_count))
    return expected


comment_strategy = st.tuples(st.sampled_from(["ann", "bo", "cy"]), st.sampled_from(REMARKS))


@settings(max_examples=40)
@given(st.lists(st.lists(comment_strategy, max_size=6), min_size=1, max_size=4), st.randoms())
def test_recurrences_equal_a_replay_for_any_row_order(nights, rng):
    frames = [
        build_night(day, night).sample(fraction=1, shuffle=True, seed=rng.randrange(99))
        for day, night in enumerate(nights, 1)
    ]
    assert compare_nights(frames) == find_expected_recurrences(nights)


@pytest.mark.parametrize(
    "comment",
    [
        ("ann", "早上好"),
        ("ann", "哈" * 40),
        ("ann", f"转发微博//@bo:{REMARKS[0]}"),
        ("ann", f"//@bo:{REMARKS[0]}"),
        ("匿名用户", REMARKS[0]),
        (None, REMARKS[0]),
    ],
)
def test_short_texts_reposts_and_shared_names_do_not_recur(comment):
    assert find_recurrences([comment], [comment], [comment]) == set()


def test_comment_in_two_dumps_counts_once():
    night = build_night(1, [(author, text) for author in ("ann", "bot") for text in REMARKS])
    assert compare_nights([night, night, night]) == set()


@pytest.mark.parametrize(("fan_count", "is_copying"), [(-1, True), (0, False)])
def test_posting_a_meme_is_not_copying(fan_count, is_copying):
    fans = [f"fan {index}" for index in range(MAX_AUTHORS_OF_COPIED_TEXT + fan_count)]
    first_night = [(fan, text) for fan in fans for text in REMARKS]
    assert bool(find_recurrences(first_night, [("ann", text) for text in REMARKS])) == is_copying


def test_stored_hashes_are_stable():
    assert hash_strings(pl.Series(["ann", "张三"])).to_list() == [
        4997166856968256711,
        18061399297941209248,
    ]


@pytest.fixture
def run_night(database, tmp_path):
    def run_night(day, comments, machines=1, **overrides):
        """Run the pipeline, and return {author: (score, reasons)} of the day."""
        build_night(day, comments).write_parquet(path := tmp_path / "dump.parquet")
        run_settings = Settings(day=make_date(day), **overrides)
        run_locally(str(path), database.engine, run_settings, machines)
        query = "SELECT author, score, reasons FROM suspect_accounts WHERE day = :day"
        rows = database.execute_sql(query, day=str(make_date(day)))
        return {author: (score, reasons) for author, score, reasons in rows}

    return run_night


def test_drip_reaches_50_on_the_third_night_and_a_rerun_adds_nothing(run_night):
    drip = [("ann", REMARKS[0])]
    assert run_night(1, drip) == {}
    assert run_night(2, drip)["ann"][0] < 50
    assert run_night(2, [("bo", "你好"), *drip])["ann"][0] < 50
    assert run_night(3, drip) == {"ann": (51, "posted one text on 3 nights")}
    assert run_night(3, drip, allow_authors=["ann"]) == {}


def test_verdict_on_a_copy_bot_reaches_its_lone_comments(run_night, database):
    run_night(1, [(f"user {index}", text) for index, text in enumerate(REMARKS)])
    night = [
        *(("bot", text) for text in REMARKS[:3]),
        ("bot", "不错"),
        ("bo", f"//@a:{REMARKS[3]}"),
    ]
    expected = {"bot": (51, "copied 3 earlier comments by other accounts")}
    assert run_night(2, night) == expected
    assert run_night(2, Random(0).sample(night, len(night)), machines=2, split_size=2) == expected

    record_verdicts(database.engine, "spam", Subjects(authors=["bot"]), moderator="mod")
    query = "SELECT author FROM stored_comments WHERE verdict = 'spam'"
    assert database.read_column(query) == ["bot"] * 4


def test_history_is_the_previous_week_of_current_runs(run_night, database):
    for day in 1, 2, 2, 8, 9:
        run_night(day, [("ann", REMARKS[0])])
    run_night(3, [("ann", REMARKS[0])], publish=False)

    def read_days():
        return sorted(pl.concat(iter_history(database.engine, date(2026, 3, 9)))["day"].dt.day())

    assert read_days() == [2, 8]
    prune_runs(database.engine, make_date(3))
    assert read_days() == [8]
