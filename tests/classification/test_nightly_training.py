"""The classifier in whole runs, with verdicts and imports in a real database."""

from datetime import date
from io import BytesIO
from pathlib import Path
from zlib import crc32

import polars as pl
import pytest
from typer.testing import CliRunner

from microclust.classification.model import Classifier
from microclust.cli import app
from microclust.errors import MicroclustError
from microclust.moderation.verdict_subjects import Subjects
from microclust.moderation.verdicts import record_verdicts, undo_verdicts
from microclust.runs.retention import prune_runs
from microclust.runs.training_examples import read_training_examples
from microclust.settings import Settings
from microclust.stages.local_runner import run_locally
from microclust.store.queries.classifiers import get_classifier_summary, get_score_agreement
from tests.support.run_builders import DatabaseFixture, make_date
from tests.support.synthetic_comments import make_harmless_texts, make_spam_texts

HARMLESS, SPAM = make_harmless_texts(150), make_spam_texts(30)
NEW_HARMLESS, NEW_SPAM = make_harmless_texts(150, seed=1), make_spam_texts(10, seed=1)


class TrainingDatabase(DatabaseFixture):
    def __init__(self, url, directory):
        super().__init__(url)
        self.directory = directory

    def run_night(self, texts, day=1, machines=1, authors=None, **settings):
        """Return the score of each queued text."""
        dump = self.directory / "night.parquet"
        authors = authors or [f"user{crc32(text.encode()) % 99_991}" for text in texts]
        pl.DataFrame({"text": texts, "author": authors}).write_parquet(dump)
        settings = Settings(day=make_date(day), **settings)
        self.run_id = run_locally(dump, self.engine, settings, machines)
        query = "SELECT text, score FROM run_comments WHERE run_id = :run"
        return dict(self.execute_sql(query, run=self.run_id))

    def judge_texts(self, verdict, texts):
        subjects = Subjects(cluster_ids=[self.read_cluster("cluster_id", text) for text in texts])
        return record_verdicts(self.engine, verdict, subjects, moderator="mod").verdict_ids

    def invoke_train(self, *arguments):
        arguments = ["train", *map(str, arguments), "--db", self.url]
        return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout

    def import_labels(self, texts, labels, *arguments):
        dump = self.directory / "labelled.csv"
        pl.DataFrame({"text": texts, "label": labels}).write_csv(dump)
        return self.invoke_train(dump, "--label-column", "label", *arguments)


@pytest.fixture
def site(sqlite_database, tmp_path):
    return TrainingDatabase(sqlite_database.url, tmp_path)


def get_flagged_texts(scores):
    return {text for text, score in scores.items() if score >= 50}


def test_lone_adverts_with_random_tails_are_flagged_and_harmless_comments_are_not_queued(site):
    adverts = pl.read_csv(Path(__file__).with_name("short_ad_tails.csv"))["text"].to_list()
    scores = site.run_night([*adverts, "今天的比赛真是太精彩了"])
    assert get_flagged_texts(scores) == scores.keys() == set(adverts)


def test_rule_hits_train_the_classifier_without_verdicts(site):
    seeds = [f"{text}加我微信" for text in SPAM]
    assert get_flagged_texts(site.run_night(seeds + NEW_SPAM + HARMLESS)) == {*seeds, *NEW_SPAM}
    assert "worded like this site's spam: " in site.read_cluster("reasons", NEW_SPAM[0])
    [content] = site.read_column("SELECT content FROM classifiers")
    assert Classifier.from_frame(pl.read_parquet(BytesIO(content))).counts.rule_hits == 30


@pytest.mark.parametrize(("harmless_count", "spam_count"), [(40, 12), (40, 100), (150, 15)])
def test_small_night_does_not_flag_its_harmless_comments(site, harmless_count, spam_count):
    seeds = [f"{text}加我微信" for text in make_spam_texts(spam_count)]
    assert get_flagged_texts(site.run_night(seeds + HARMLESS[:harmless_count])) == set(seeds)
    assert site.read_column("SELECT is_trained FROM run_classifiers") == [True]


def test_scores_are_independent_of_row_order_split_size_and_machine_count(site):
    texts = [f"{text}加我微信" for text in SPAM] + NEW_SPAM + HARMLESS
    expected = site.run_night(texts)
    assert len(set(expected.values())) > 3
    assert site.run_night(texts[::-1], machines=3, split_size=70) == expected


def test_verdicts_survive_pruning_and_undo_unlearns_them(site):
    assert not get_flagged_texts(site.run_night(SPAM + HARMLESS, min_size=1))
    verdict_ids = site.judge_texts("spam", SPAM[:20])
    with site.engine.connect() as connection:
        assert get_score_agreement(connection, site.run_id) == (0, 0, 20, 0)

    prune_runs(site.engine, date.max)
    assert get_flagged_texts(site.run_night(NEW_SPAM + NEW_HARMLESS, day=2)) == set(NEW_SPAM)
    with site.engine.connect() as connection:
        assert get_classifier_summary(connection, site.run_id).judged_spam == 20

    undo_verdicts(site.engine, verdict_ids, moderator="mod")
    assert not site.run_night(NEW_SPAM + NEW_HARMLESS, day=2)


def test_examples_include_comment_verdicts_but_not_commentary_or_restricted_spam(site):
    ignored = [f"别信，都是骗子：{SPAM[0]}", "好看"]
    site.run_night([SPAM[1], *ignored], min_size=1)
    site.judge_texts("spam", ignored)
    record_verdicts(site.engine, "spam", Subjects(comment_ids=["1"]), moderator="mod")
    assert read_training_examples(site.engine, Settings()).rows() == [(SPAM[1], True, "verdict")]


def test_remark_around_a_payload_is_not_learned_as_spam(site):
    remarks = [f"{text}，{text[::-1]}" for text in HARMLESS[:20]]
    wrapped = [f"{remark}，加微信 abc_88{index:02}" for index, remark in enumerate(remarks)]
    site.run_night(wrapped + HARMLESS[20:])
    site.judge_texts("spam", wrapped)
    assert not get_flagged_texts(site.run_night(remarks + NEW_HARMLESS, day=2))


def test_warnings_and_allowed_authors_override_the_classifier(site):
    site.import_labels(SPAM + HARMLESS, [1] * 30 + [0] * 150)
    texts = [NEW_SPAM[0], f"别信，都是骗子：{NEW_SPAM[1]}", NEW_SPAM[2]]
    scores = site.run_night(texts, authors=["bot", "victim", "staff"], allow_authors=["staff"])
    assert get_flagged_texts(scores) == {NEW_SPAM[0]}


def test_labels_that_contradict_the_rules_override_them(site):
    notices = [f"{text}加我微信" for text in HARMLESS[:60]]
    new_notice = f"{NEW_HARMLESS[0]}加我微信"
    assert get_flagged_texts(site.run_night([new_notice])) == {new_notice}
    site.import_labels(SPAM + notices, ["spam"] * 30 + ["ham"] * 60)
    assert get_flagged_texts(site.run_night([new_notice, *NEW_SPAM])) == set(NEW_SPAM)


def test_max_borderline_bounds_only_the_lone_comments_under_50(site):
    links = [f"{text} site{index}.example" for index, text in enumerate(HARMLESS[:8])]
    adverts = [f"{text}加我微信" for text in SPAM[:4]]
    scores = site.run_night(links + adverts, max_borderline=3)
    assert get_flagged_texts(scores) == set(adverts)
    assert len(scores) == len(adverts) + 3


def test_lone_advert_outranks_a_flood_of_harmless_text(site):
    flood, advert = HARMLESS[0], f"{SPAM[0]}加我微信"
    scores = site.run_night([flood] * 300 + [advert], authors=["fan"] * 300 + ["seller"])
    assert scores[advert] > scores[flood] >= 50
    assert [site.read_cluster("kind", text) for text in (advert, flood)] == ["advert", "flood"]


def test_import_is_cross_validated_listed_and_withdrawn(site):
    output = site.import_labels([*SPAM, *HARMLESS, "未审核"], [True] * 30 + [False] * 150 + [None])
    assert "180 comments have a label, and 1 have none" in output
    assert "precision 1.00, recall 1.00" in output
    assert get_flagged_texts(site.run_night(NEW_SPAM + NEW_HARMLESS)) == set(NEW_SPAM)

    site.invoke_train("--withdraw", 1)
    assert "withdrawn" in site.invoke_train("--list")
    assert not site.run_night(NEW_SPAM + NEW_HARMLESS)
    with pytest.raises(MicroclustError, match="no active import 1"):
        site.invoke_train("--withdraw", 1)


def test_ambiguous_labels_need_a_spam_label(site):
    texts, wordpress_labels = HARMLESS[:3], ["1", "0", "spam"]
    with pytest.raises(MicroclustError, match=r"'0', '1', 'spam'.*--spam-label"):
        site.import_labels(texts, wordpress_labels)
    output = site.import_labels(texts, wordpress_labels, "--spam-label", "spam", "--dry-run")
    assert "1 spam, 2 ok" in output
    assert "No imports" in site.invoke_train("--list")
