import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import polars as pl
import pytest

import microclust
from microclust.clustering.frame_store import FrameStore
from microclust.schemas import SNAPSHOT_SCHEMAS, VerdictSnapshot
from microclust.scoring.classifier_state import UNTRAINED, ClassifierState
from microclust.scoring.content_features import compute_content_features
from microclust.scoring.posting_history import RECURRENCE_SCHEMA
from microclust.scoring.reason_messages import describe_evidence
from microclust.scoring.run_scores import score_run
from microclust.settings import Settings
from microclust.text.contacts import extract_contacts
from microclust.text.normalization import normalize_texts

ADVERT = "在家就能做的手机兼职，每天两小时，工资日结，扣扣52886731"
SLOGAN = "青松岭生态农庄环境优美菜品丰富值得全家前往"
LYRIC = "晚风吹过旧站台，你说的远方还没有来，我把月亮装进口袋"
COMMENT_SCHEMA = {
    "text": pl.String,
    "author": pl.String,
    "post": pl.String,
    "posted_at": pl.Datetime("us", "UTC"),
    "verdict_id": pl.Int64,
}
BENIGN_TEXTS = [
    "转发微博",
    LYRIC,
    "and we were running through the static with our paper hearts on fire",
    "寻人：六岁男孩今天下午在火车站走失，见到的请打13812345678",
    "小猫找领养，有好心人愿意的话请加QQ52886700",
    "大家注意，13912345678是骗子，我同事已经上当了",
    "那些说兼职日结让你加微信lucky777的都是诈骗",
    "Do not click pills.example, it is a phishing page",
    "新规定的全文在这里可以查到 www.example.gov.cn",
    "这家酒店的网络简直太差了，耽误了很多工作",
    "you will learn to love the freeway in the end",
]
SPAM_TEXTS = [
    ADVERT,
    "急用钱的看过来，不看征信不用抵押，十分钟到账，薇❤ loan_888",
    "Hey everyone, please check out my channel",
    "This is not a scam, I earn 300 dollars per day at cash.example",
    "Сhесk оut mу new mixtape, it is the best one yet",
]


def make_comments(text, count=20, *, author=None, post=None, minutes=1440, verdict_id=None):
    """Return `count` rows, evenly spaced over `minutes`, that cycle through one or more texts.

    By default, each row has a different author and a different post.
    """
    texts = [text] if isinstance(text, str) else text
    start = datetime(2026, 1, 1, tzinfo=UTC)
    return [
        (
            texts[index % len(texts)],
            author or f"{texts[0]}{index}",
            post or f"post{index}",
            start + timedelta(minutes=minutes * (index + 0.37) / count),
            verdict_id,
        )
        for index in range(count)
    ]


def make_verdicts(text_verdict=None, contacts=(), accounts=()):
    """Return a snapshot in which `text_verdict` and `contacts` belong to verdict 1."""
    verdict = {"verdict_id": 1, "campaign_id": 1, "verdict": text_verdict}
    text_verdicts = [verdict] if text_verdict else []
    rows = {
        "verdicts": text_verdicts,
        "texts": text_verdicts,
        "text_contacts": [verdict | {"kind": kind, "value": value} for kind, value in contacts],
        "accounts": [{"author": author, "verdict": verdict} for author, verdict in accounts],
    }
    frames = {name: pl.DataFrame(rows[name], SNAPSHOT_SCHEMAS[name]) for name in rows}
    return replace(VerdictSnapshot.create_empty(), **frames)


def score_comments(comments, contacts, verdicts, settings, classifier=UNTRAINED):
    """Score `comments` in two batches, and return the clusters and the accounts."""
    is_odd = pl.col("family").fill_null(0) % 2 == 1
    batches = comments.filter(is_odd), comments.filter(~is_odd)
    contents = [compute_content_features(batch, settings) for batch in batches]
    scores = score_run(batches, contents, contacts, verdicts, settings, classifier, FrameStore())
    return pl.concat(scores.clusters).sort("cluster").drop("points"), scores.accounts


class ScoredRun:
    """Clusters and scores `rows` plus background comments. Index it by text to get a cluster."""

    def __init__(self, rows, verdicts=None, null_columns=(), **settings):
        rows = rows + make_comments("早上好", 200)
        comments = pl.DataFrame(rows, COMMENT_SCHEMA, orient="row").with_row_index("row")
        texts = comments["text"]
        labels = microclust.cluster(texts, grouping=settings.get("grouping"))
        cluster = pl.Series(labels).replace(-1, None).cast(pl.UInt32)
        self.comments = comments.with_columns(
            *(pl.lit(None, COMMENT_SCHEMA[name]).alias(name) for name in null_columns),
            cluster=cluster,
            family=cluster,
            variant=normalize_texts(texts).hash(),
            is_representative=cluster.is_first_distinct() & cluster.is_not_null(),
            verdict_source=pl.when(pl.col("verdict_id").is_not_null()).then(pl.lit("direct")),
            needs_review=False,
            exclusion=pl.lit(None, pl.String),
            staff=pl.lit(None, pl.String),
            advertising_profile=pl.lit(None, pl.String),
            role=pl.lit("plain"),
            flood=pl.lit(None, pl.UInt16),
            spam_probability=0.0,
            spam_words=pl.lit(None, pl.String),
        )
        self.comments = self.comments.join(RECURRENCE_SCHEMA.to_frame(), on="row", how="left")
        self.contacts = extract_contacts(texts).rename({"index": "row"})
        self.clusters, self.accounts = score_comments(
            self.comments,
            self.contacts,
            verdicts or VerdictSnapshot.create_empty(),
            Settings(**settings),
        )

    def __getitem__(self, text):
        cluster = self.comments.filter(text=text)["cluster"][0]
        return self.clusters.row(by_predicate=pl.col("cluster") == cluster, named=True)

    def get_account(self, author):
        return self.accounts.row(by_predicate=pl.col("author") == author, named=True)


@pytest.mark.parametrize("text", ["@小红招聘兼职工资日结看我主页", "[兼职刷单][看我主页]"])
def test_advert_inside_markup_is_scored(text):
    run = ScoredRun(make_comments(text, 5) + make_comments("[doge]", 5))
    assert max(run.clusters["score"]) >= 50


@pytest.mark.parametrize("null_columns", [(), ("author",), ("author", "post", "posted_at")])
def test_only_spam_reaches_50_with_or_without_optional_columns(null_columns):
    run = ScoredRun(
        [row for text in BENIGN_TEXTS + SPAM_TEXTS for row in make_comments(text)],
        null_columns=null_columns,
    )
    assert [text for text in BENIGN_TEXTS + SPAM_TEXTS if run[text]["score"] >= 50] == SPAM_TEXTS


def test_reasons_describe_the_evidence():
    advert = ScoredRun(make_comments(ADVERT, 41))[ADVERT]
    assert "same QQ number in 41 comments (52886731)" in advert["reasons"]
    assert "41 accounts across 41 posts" in advert["reasons"]
    assert "; ".join(describe_evidence(advert["evidence"])) == advert["reasons"]
    assert "兼职" in advert["keywords"].split()


def test_flood_from_one_account_reaches_50_but_double_submission_does_not():
    run = ScoredRun(
        make_comments(SLOGAN, 8, author="owner", post="p")
        + make_comments(LYRIC, 2, author="fan", post="p")
    )
    assert run[SLOGAN]["score"] >= 50 > run[LYRIC]["score"]
    assert run[SLOGAN]["reasons"] == "8 such comments from one account"
    assert run.accounts["author"].to_list() == ["owner"]


def test_anonymous_authors_are_not_treated_as_one_account():
    run = ScoredRun(
        make_comments(LYRIC, author="匿名用户") + make_comments(SLOGAN, author="Anonymous")
    )
    assert run.clusters["score"].max() == 0
    assert run.accounts.is_empty()


def test_burst_counts_across_posts_but_not_on_one_post():
    run = ScoredRun(
        make_comments(SLOGAN, minutes=5) + make_comments(LYRIC, minutes=5, post="concert")
    )
    assert "12 comments within 3 min" in run[SLOGAN]["reasons"]
    assert run[SLOGAN]["score"] > 30
    assert run[LYRIC]["score"] == 0


def test_no_burst_if_all_comments_share_the_window_or_timestamps_are_dates():
    rows = make_comments(SLOGAN, minutes=5) + make_comments("新年快乐", 2000, minutes=5)
    assert ScoredRun(rows)[SLOGAN]["score"] < 5

    run = ScoredRun(make_comments(SLOGAN, minutes=5))
    days = pl.col("posted_at").dt.truncate("1d") + pl.duration(days=pl.col("row") // 20)
    clusters, _ = score_comments(
        run.comments.with_columns(days), run.contacts, VerdictSnapshot.create_empty(), Settings()
    )
    assert clusters["score"].max() == 0


def test_spread_and_variants_only_boost_other_evidence():
    suffixes = "甲乙丙丁戊己庚辛壬癸"
    assert (
        ScoredRun(make_comments([LYRIC + suffix for suffix in suffixes]))[LYRIC + "甲"]["score"]
        == 0
    )

    cluster = ScoredRun(make_comments([ADVERT + suffix for suffix in suffixes]))[ADVERT + "甲"]
    assert "10 spellings of one text" in cluster["reasons"]
    assert cluster["score"] > ScoredRun(make_comments(ADVERT, post="p"))[ADVERT]["score"]


@pytest.mark.parametrize(
    "variants",
    [
        [SLOGAN.replace(*pair) for pair in ("青清", "农浓", "优忧", "菜蔡", "丰风", "家佳")],
        ["\u3164".join(SLOGAN)],
        [SLOGAN.replace("农", "★农").replace("菜", "*菜")],
    ],
)
def test_obfuscation_is_reported(variants):
    assert "disguised" in ScoredRun(make_comments(variants))[variants[0]]["reasons"]


def test_minority_of_adverts_keeps_cluster_score_low():
    adverts = [f"{LYRIC}看我主页{suffix}" for suffix in "甲乙丙丁戊"]
    run = ScoredRun(make_comments(LYRIC, 100) + make_comments(adverts, 5), grouping="chained")
    assert run[adverts[0]] == run[LYRIC]
    assert run[LYRIC]["score"] < 20


def test_account_flooding_a_benign_cluster_is_listed():
    run = ScoredRun(
        make_comments("转发微博", 500) + make_comments("转发微博", 30, author="bot", minutes=10)
    )
    assert run["转发微博"]["score"] < 20
    assert run.accounts.select("author", "comments", "clusters").rows() == [("bot", 30, 1)]
    assert run.get_account("bot")["score"] >= 50
    assert run.get_account("bot")["reasons"].startswith("posted one text 30 times")


def test_account_repeating_a_contact_is_listed_without_clusters():
    texts = [
        LYRIC,
        SLOGAN,
        "今天的比赛真是太精彩了大家说是不是",
        "这部电影的结局让我想了整整一个晚上",
    ]
    adverts = make_comments([f"{text} QQ528867" for text in texts], 4, author="seller")
    warnings = make_comments([f"{text[::-1]} 骗子 QQ528867" for text in texts], 4, author="victim")
    run = ScoredRun(adverts + warnings)
    assert run.get_account("seller")["clusters"] == 0
    assert run.get_account("seller")["score"] >= 50 > run.get_account("victim")["score"]


def test_phrase_settings_add_and_remove_phrases():
    rows = make_comments(SLOGAN) + make_comments(SPAM_TEXTS[2])
    run = ScoredRun(rows, phrases=["生態農莊", "?!"], ignore_phrases=["Check out my"])
    assert run[SLOGAN]["score"] >= 50 > run[SPAM_TEXTS[2]]["score"]
    assert "生態農莊" in run[SLOGAN]["reasons"]


def test_allowed_authors_and_texts_give_no_evidence():
    rows = make_comments(ADVERT, author="staff") + make_comments(SLOGAN, author="owner")
    run = ScoredRun(rows, allow_authors=["staff"], allow_texts=[SLOGAN + "！"])
    assert run.clusters["score"].max() == 0
    assert run[SLOGAN]["reasons"] == run[ADVERT]["reasons"] == "on the allow-list"
    assert run.accounts.is_empty()


def test_allowed_text_does_not_apply_when_a_contact_is_added():
    text = f"{LYRIC}扣扣52886731"
    assert ScoredRun(make_comments(text), allow_texts=[LYRIC])[text]["score"] >= 50
    assert ScoredRun(make_comments(text), allow_texts=[text])[text]["score"] == 0


@pytest.mark.parametrize("domain", ["https://WWW.example.com/", "help.example.com"])
def test_allowed_domain_gives_no_evidence(domain):
    allowed_text, other_text = f"{LYRIC} help.example.com/faq", f"{SLOGAN} notexample.com"
    run = ScoredRun(make_comments(allowed_text) + make_comments(other_text), allow_domains=[domain])
    assert run[allowed_text]["score"] == 0
    assert run[other_text]["score"] >= 50


def test_text_verdict_overrides_other_evidence():
    assert ScoredRun(make_comments(LYRIC, verdict_id=1), make_verdicts("spam"))[LYRIC]["score"] > 90
    cluster = ScoredRun(make_comments(ADVERT, verdict_id=1), make_verdicts("ok"))[ADVERT]
    assert (cluster["score"], cluster["reasons"]) == (0, "judged ok")


def test_new_contact_in_ok_text_is_reported():
    rows = make_comments(LYRIC, verdict_id=1) + make_comments(f"{LYRIC} a1.example", 2)
    run = ScoredRun(rows, make_verdicts("ok"), grouping="chained")
    assert "now has a new contact" in run[LYRIC]["reasons"]


def test_contact_from_spam_verdict_raises_score_of_new_text():
    text = f"{LYRIC} 13812345678"
    rows = make_comments(text, 2)
    verdicts = make_verdicts("spam", contacts=[("phone", "13812345678")])
    assert ScoredRun(rows, verdicts)[text]["score"] >= 50 > ScoredRun(rows)[text]["score"]


def test_account_verdict_affects_only_that_accounts_comments():
    rows = (
        make_comments(LYRIC, 50)
        + make_comments(LYRIC, 1, author="spammer")
        + make_comments(SLOGAN, author="friend")
    )
    run = ScoredRun(rows, make_verdicts(accounts=[("spammer", "spam"), ("friend", "ok")]))
    assert run[LYRIC]["score"] < 5
    assert run[SLOGAN]["score"] == run.get_account("friend")["score"] == 0
    assert run.get_account("spammer")["score"] > 90


def test_scores_are_independent_of_row_order():
    variants = [ADVERT.replace("机", homophone) for homophone in "鸡基击积激姬肌"]
    run = ScoredRun(
        make_comments(variants, 30, minutes=20)
        + make_comments(SLOGAN, author="owner")
        + make_comments(LYRIC)
    )
    shuffled = (
        frame.sample(fraction=1, shuffle=True, seed=1) for frame in (run.comments, run.contacts)
    )
    clusters, accounts = score_comments(*shuffled, VerdictSnapshot.create_empty(), Settings())
    assert clusters.equals(run.clusters)
    assert accounts.equals(run.accounts)


def test_empty_input_gives_empty_frames():
    run = ScoredRun([])
    clusters, accounts = score_comments(
        run.comments.clear(), run.contacts, VerdictSnapshot.create_empty(), Settings()
    )
    assert clusters.equals(run.clusters.clear())
    assert accounts.is_empty()


def test_format_characters_in_phrases_are_preserved():
    text = '{kind} %s "quoted" \\ ' + "长" * 100_000
    run = ScoredRun(
        make_comments(text, 2) + make_comments("❤❤❤", 2), phrases=['{kind} %s "quoted"']
    )
    assert '{kind} %s "quoted"' in run[text]["reasons"]
    assert json.loads(run[text]["evidence"])[0]["sign"] == "phrases"
    assert run["❤❤❤"]["keywords"] == ""


@pytest.mark.parametrize(
    ("probability", "is_supervised", "is_flagged"),
    [(0.95, True, True), (0.95, False, False), (0.45, True, False)],
)
def test_bursting_crowd_is_flagged_only_by_a_confident_supervised_classifier(
    probability, is_supervised, is_flagged
):
    run = ScoredRun(make_comments(SLOGAN, minutes=5))
    comments = run.comments.with_columns(spam_probability=probability)
    verdicts = VerdictSnapshot.create_empty()
    classifier = ClassifierState(is_trained=True, is_supervised=is_supervised)
    clusters, _ = score_comments(comments, run.contacts, verdicts, Settings(), classifier)
    assert (clusters["score"].max() >= 50) == is_flagged


def compute_top_score(run, probability, classifier):
    comments = run.comments.with_columns(spam_probability=probability)
    verdicts = VerdictSnapshot.create_empty()
    return score_comments(comments, run.contacts, verdicts, Settings(), classifier)[0][
        "score"
    ].max()


def test_rule_hit_that_the_classifier_contradicts_ranks_lower_but_stays_flagged():
    run, classifier = ScoredRun(make_comments(ADVERT, 3)), ClassifierState(is_trained=True)
    assert compute_top_score(run, 0.1, classifier) > compute_top_score(run, 0.01, classifier) >= 60


@pytest.mark.parametrize(("copy_count", "is_flagged"), [(6, False), (12, True)])
def test_flood_of_text_like_the_imported_ok_texts_needs_more_copies(copy_count, is_flagged):
    run = ScoredRun(make_comments(SLOGAN, copy_count, author="fan", post="post"))
    classifier = ClassifierState(is_trained=True, is_supervised=True)
    assert compute_top_score(run, 0.01, classifier) >= 50
    score = compute_top_score(run, 0.01, classifier._replace(has_imported_labels=True))
    assert (score >= 50) == is_flagged


@pytest.mark.parametrize(
    ("ok_count", "has_payload", "expected"), [(1, True, {"1"}), (2, True, set()), (2, False, {"1"})]
)
def test_contact_is_cleared_by_a_majority_of_ok_clusters_that_offer_it(
    ok_count, has_payload, expected
):
    targets = [
        {"verdict_id": index, "campaign_id": index, "verdict": verdict}
        | {"has_payload": has_payload, "value": "1"}
        for index, verdict in enumerate(["spam", *["ok"] * ok_count])
    ]
    frames = {
        name: pl.DataFrame(targets, SNAPSHOT_SCHEMAS[name]) for name in ("texts", "text_contacts")
    }
    assert set(replace(VerdictSnapshot.create_empty(), **frames).get_spam_contacts()) == expected


@pytest.mark.parametrize(
    ("exclusion", "is_flagged"), [("commentary", True), ("mention", True), ("payload_added", False)]
)
def test_uncovered_copy_of_judged_spam_is_flagged_even_if_the_rules_are_distrusted(
    exclusion, is_flagged
):
    run = ScoredRun(make_comments(SLOGAN, 2))
    run.comments = run.comments.with_columns(needs_review=True, exclusion=pl.lit(exclusion))
    classifier = ClassifierState(is_trained=True, rule_trust=0)
    assert (compute_top_score(run, 0.0, classifier) >= 50) == is_flagged


def test_generated_texts_are_flagged_whatever_they_say():
    run = ScoredRun(make_comments(LYRIC, 3))
    generated = run.comments.filter(text=LYRIC).with_columns(flood=0)
    clusters, _ = score_comments(
        generated, run.contacts, VerdictSnapshot.create_empty(), Settings()
    )
    assert run.clusters["score"].max() < 50 <= clusters["score"].max()
    assert "3 comments generated from one template" in clusters["reasons"].item()
