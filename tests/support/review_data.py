"""Small runs that populate every page of the review app."""

import json
from dataclasses import replace
from urllib.parse import urlencode

import polars as pl

from microclust.moderation.verdict_subjects import Subjects
from microclust.moderation.verdicts import record_verdicts, undo_verdicts
from microclust.runs.loading import load_run
from microclust.schemas import AUDIT_SCHEMA, StageTiming
from microclust.store import tables
from tests.support.run_builders import (
    ADVERT,
    ADVERT_VARIANT,
    SONG,
    CommentSpec,
    build_run_result,
    make_date,
    replace_comment_columns,
)
from tests.support.topic_corpus import load_topics

LOAN = "Cheap loans today without credit checks, apply within minutes"
SIMILAR_LOAN = "Cheap loans tonight without credit checks, call us within minutes"
FLOOD = "one of a great many texts that share most of their words"
QQ = "123450001"

MARKUP = """<img src=x onerror="document.title='run'"><a href=//spam.example>'{{7*7}}</a>"""


def load_sample_run(database):
    """Publish a run with an advert, a family of two loan clusters and a song, and return its id."""
    return database.load_clusters(
        [
            CommentSpec(ADVERT, "seller", QQ),
            CommentSpec(ADVERT, "seller", QQ),
            CommentSpec(ADVERT_VARIANT, "assistant"),
        ],
        [CommentSpec(LOAN, "lender"), CommentSpec(LOAN, "lender", QQ)],
        [CommentSpec(SIMILAR_LOAN, "lender"), CommentSpec(SIMILAR_LOAN, "broker")],
        [CommentSpec(SONG, "child"), CommentSpec(SONG, "parent")],
        alone=[CommentSpec("write to me", "loner", "999990001")],
        flood=[CommentSpec(FLOOD, "flooder")],
        families=[0, 1, 1, 2],
        scores=[90, 80, 70, 5],
    )


def load_reported_days(database):
    """On day 1, judge the advert, a contact and the song, and undo a verdict on one loan comment.

    Day 2 then inherits the advert's verdict.
    """
    load_sample_run(database)
    advert = Subjects(cluster_ids=[database.read_cluster("cluster_id", ADVERT)])
    record_verdicts(database.engine, "spam", advert, moderator="mod", category="fraud")
    database.judge("spam", contacts=["999990001"])
    database.judge_cluster("ok", SONG)
    verdict_ids = database.judge("spam", comment_ids=["4"]).verdict_ids
    undo_verdicts(database.engine, verdict_ids, moderator="lead")
    database.load_clusters([CommentSpec(ADVERT, "seller", QQ)] * 4, [LOAN] * 3, day=2)


def load_grouped_run(database):
    """Publish a group of three adverts that share `QQ`, and a song."""
    result = build_run_result([ADVERT] * 2, [LOAN], [SIMILAR_LOAN], [SONG], scores=[90, 80, 70, 60])
    evidence = json.dumps([{"sign": "one_contact", "kind": "qq", "value": QQ}])
    clusters = result.clusters.with_columns(evidence=pl.Series([evidence] * 3 + ["[]"]))
    return load_run(database.engine, replace(result, clusters=clusters))


def load_partly_covered_run(database):
    """On day 2, a cluster inherits spam for the account `bot` but not for `reader`."""
    repeats = [CommentSpec("顶一下", "bot")] * 2
    database.load_clusters(repeats)
    database.judge_cluster("spam", "顶一下")
    database.load_clusters([*repeats, CommentSpec("顶一下", "reader")], day=2)


def load_scored_run(database, rule_scores, **settings):
    """Each key of `rule_scores` is a cluster, with a comment for each of its letters."""
    clusters = [[CommentSpec(f"text {id_}", id=id_) for id_ in ids] for ids in rule_scores]
    result = build_run_result(*clusters, **settings)
    scored = result.clusters.with_columns(rule_score=pl.Series(rule_scores.values()))
    return load_run(database.engine, replace(result, clusters=scored))


def load_compared_runs(database):
    """The trial gains f and g, and loses c, d and e. Return its id."""
    load_scored_run(database, {"abc": 80, "de": 50, "fg": 49})
    rule_scores = {"ab": 80, "de": 49, "fg": 50, "c": 10}
    trial_id = load_scored_run(database, rule_scores, threshold=0.7, publish=False)
    database.judge("spam", comment_ids=["a", "c", "d"])
    database.judge("ok", comment_ids=["f"])
    return trial_id


def load_markup_runs(database):
    """Store MARKUP in every user-supplied field, and return a URL for each page's route."""
    comment = CommentSpec(MARKUP, author=MARKUP, qq=MARKUP, id=MARKUP)
    variant = replace(comment, text=f"{MARKUP} and more", id="2")
    evidence = json.dumps([{"sign": "phrases", "phrases": MARKUP}])

    def load_with_markup(*clusters, **options):
        result = build_run_result(*clusters, flood=[comment], phrases=(MARKUP,), **options)
        result = replace(
            replace_comment_columns(result, post=pl.lit(MARKUP)),
            dump=MARKUP,
            audit=pl.DataFrame([(1, "unflagged", 1, 1)], AUDIT_SCHEMA, orient="row"),
            clusters=result.clusters.with_columns(
                keywords=pl.lit(MARKUP), evidence=pl.lit(evidence)
            ),
            rejects=result.rejects.select(
                pl.lit(MARKUP).alias(name) for name in result.rejects.columns
            ),
            timings=[StageTiming("split", MARKUP, 1, 1, note=MARKUP)],
        )
        return load_run(database.engine, result)

    run_id = load_with_markup([comment, variant], [replace(variant, id="3")], families=[0, 0])
    trial_id = load_with_markup([comment], [variant], publish=False)
    cluster_id = database.read_cluster("cluster_id", MARKUP)
    topic_id = load_topics(database, {"2": variant.text}, keyword=MARKUP) * tables.IDS_PER_RUN + 1
    subjects = Subjects(cluster_ids=[cluster_id], authors=[MARKUP])
    record_verdicts(
        database.engine, "spam", subjects, moderator=MARKUP, note=MARKUP, category=MARKUP
    )

    def build_url(path, **query):
        return f"/{path}?{urlencode({'day': make_date(1), 'verdict': 'all', **query})}"

    return {
        "/": build_url("", q=MARKUP),
        "/clusters/{cluster_id}": f"/clusters/{cluster_id}",
        "/clusters/{cluster_id}/comments": f"/clusters/{cluster_id}/comments",
        "/comments": build_url("comments", q=MARKUP),
        "/accounts": build_url("accounts"),
        "/account": build_url("account", name=MARKUP),
        "/contacts": build_url("contacts"),
        "/contact": build_url("contact", value=MARKUP),
        "/set-aside": build_url("set-aside"),
        "/topics": build_url("topics"),
        "/topics/{topic_id}/flagged": f"/topics/{topic_id}/flagged",
        "/topics/{topic_id}/examples": build_url(f"topics/{topic_id}/examples", keyword=MARKUP),
        "/audit": build_url("audit"),
        "/report": "/report",
        "/verdicts": "/verdicts",
        "/runs": "/runs",
        "/runs/{run_id}": f"/runs/{run_id}",
        "/runs/{run_id}/comparison": f"/runs/{trial_id}/comparison",
    }


def read_queue_verdicts(database):
    """Map the representative of each judged cluster to its verdict."""
    query = "SELECT sample_text, verdict FROM moderation_queue WHERE verdict IS NOT NULL"
    return dict(database.execute_sql(query))
