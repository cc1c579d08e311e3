"""After any sequence of runs, verdicts, undos, publishes and prunes, the views equal the oracle.

So does a replay of the action feed.
"""

import json
from collections import Counter, defaultdict
from contextlib import contextmanager
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from uuid import uuid4

import polars as pl
import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from sqlalchemy import select

from microclust.moderation.verdict_snapshots import snapshot_active_verdicts
from microclust.moderation.verdicts import undo_verdicts
from microclust.runs.publishing import publish_run
from microclust.runs.retention import prune_runs
from microclust.settings import Settings
from microclust.stages.local_runner import run_clustering_stages
from microclust.stages.nightly.load import load_result
from microclust.stages.nightly.split import split_dump
from microclust.store import tables, views
from tests.moderation import verdict_oracle as oracle
from tests.moderation.verdict_oracle import Comment, Verdict
from tests.support.run_builders import make_date

ACCOUNTS = ["anna", "bo", "chen"]
# Random seeds rather than lists and indexes, which Hypothesis biases to small and repeated values.
seeds = st.integers(0, 2**32)


class VerdictMachine(RuleBasedStateMachine):
    def __init__(self, database):
        super().__init__()
        database.delete_all_rows()
        self.database = database
        self.directory = TemporaryDirectory()
        self.random = Random()
        self.history = []
        self.pending = []
        self.dumps = {}
        self.started_runs = []
        self.departed_spam = set()

    def teardown(self):
        self.directory.cleanup()

    @initialize(seed=seeds)
    def load_first_run(self, seed):
        self.random.seed(seed)
        self.start_run(day=2, publish=True)
        self.finish_run()

    @rule(is_deferred=st.booleans())
    def run_pipeline(self, is_deferred):
        self.start_run(day=self.random.randint(1, 3), publish=self.random.random() < 0.7)
        if not is_deferred:
            self.finish_run()

    def start_run(self, day, publish):
        population = [
            Comment(day, author, text)
            for author in [*ACCOUNTS, oracle.ANONYMOUS]
            for text in oracle.TEXTS
        ]
        dump = self.random.sample(population, self.random.randint(6, 20))
        work_directory = Path(self.directory.name) / uuid4().hex
        work_directory.mkdir()
        rows = [{"id": row.comment_id, "author": row.author, "text": row.text} for row in dump]
        pl.DataFrame(rows).write_csv(path := work_directory / "comments.csv")
        threshold = self.random.choice([0.5, 0.5, 0.99])
        workspace = split_dump(
            str(path),
            str(work_directory),
            work_directory.name,
            Settings(day=make_date(day), threshold=threshold, publish=publish),
            1,
            snapshot_active_verdicts(self.database.engine, make_date(day)),
        )
        run_clustering_stages(workspace)
        self.started_runs.append((workspace, set(dump)))
        self.pending.clear()

    @precondition(lambda self: self.started_runs)
    @rule()
    def finish_run(self):
        workspace, dump = self.started_runs.pop()
        deleted = self.read_deleted_comments()
        with self.track_departures():
            self.dumps[load_result(workspace, self.database.engine)] = dump
        self.assert_still_deleted(deleted & dump)

    @rule()
    def publish(self):
        if runs := self.read_rows(tables.runs):
            run_id, deleted = self.random.choice(runs).run_id, self.read_deleted_comments()
            with self.track_departures():
                publish_run(self.database.engine, run_id)
            self.assert_still_deleted(deleted & self.dumps[run_id])

    @rule(unpublished=st.booleans())
    def prune(self, unpublished):
        before = make_date(self.random.choice([1, 2, 2, 3]))
        with self.track_departures():
            prune_runs(self.database.engine, before, unpublished=unpublished)
        self.pending.clear()

    @precondition(lambda self: self.history)
    @rule()
    def undo(self):
        verdict = self.history.pop(self.random.randrange(len(self.history)))
        undo_verdicts(self.database.engine, [verdict.verdict_id], moderator="mod")
        self.pending.clear()

    @rule(verdict_count=st.integers(1, 3))
    def judge_clusters(self, verdict_count):
        for _ in range(verdict_count):
            self.judge_cluster()
            self.assert_views_equal_oracle()
            self.assert_feed_replays_to_spam()

    def judge_cluster(self):
        if not (queue := self.read_rows(views.moderation_queue)):
            return
        cluster, is_family = self.random.choice(queue), self.random.random() < 0.2
        [run] = self.read_rows(tables.runs, run_id=cluster.run_id)
        members = self.read_rows(views.clustered_comments, cluster_id=cluster.cluster_id)
        # In the pool, a family has one cluster in each role.
        self.record_verdict(
            {"cluster_ids": [cluster.cluster_id], "includes_families": is_family},
            {"campaign_id": cluster.campaign_id, "day": cluster.day},
            source="direct",
            subject=cluster.campaign_id,
            day=cluster.day.day,
            members=frozenset(map(parse_comment, members)),
            text=cluster.sample_text,
            threshold=json.loads(run.settings)["threshold"],
        )

    @rule()
    def judge_account(self):
        author, day = self.random.choice(ACCOUNTS[:2]), make_date(self.random.randint(1, 3))
        previous = oracle.find_last_verdict(self.history, "account", author)
        verdict = self.record_verdict(
            {"authors": [author], "day": day},
            {"author": author, "day": day},
            source="account",
            subject=author,
            day=day.day,
        )
        if previous and previous.value in ("spam", verdict.value):
            verdict.day = min(verdict.day, previous.day)

    @rule()
    def judge_contact(self):
        contact = oracle.CONTACT
        self.record_verdict(
            {"contacts": [contact]}, {"contact": contact}, source="contact", subject=contact
        )

    @rule()
    def judge_comment(self):
        if stored := self.read_rows(views.stored_comments):
            row = self.random.choice(stored)
            self.record_verdict(
                {"comment_ids": [row.comment_id], "day": row.day},
                {"comment_id": row.comment_id, "day": row.day},
                source="comment",
                subject=parse_comment(row),
            )

    def record_verdict(self, subjects, columns, **attributes):
        """Record a random verdict, on `subjects` by the API or on `columns` by SQL."""
        verdict = Verdict(
            value=self.random.choice(["spam"] * 3 + ["ok"] * 2 + ["none"]), **attributes
        )
        if self.random.random() < 0.3:
            with self.database.engine.begin() as connection:
                statement = tables.verdicts.insert().values(verdict=verdict.value, **columns)
                [verdict.verdict_id] = connection.execute(statement).inserted_primary_key
            self.pending.append(verdict)
        else:
            [verdict.verdict_id] = self.database.judge(verdict.value, **subjects).verdict_ids
            self.pending.clear()
        self.history.append(verdict)
        return verdict

    @invariant()
    def assert_views_equal_oracle(self):
        if self.pending:
            self.assert_pending_verdict_shows()
            return
        self.assert_report_equals_recount()
        values_by_cluster = defaultdict(list)
        for view in views.stored_comments, views.run_comments:
            for row in self.read_rows(view):
                verdict, source = oracle.resolve_comment(parse_comment(row), self.history)
                expected = (verdict.value, source, verdict.verdict_id) if verdict else (None,) * 3
                assert (row.verdict, row.verdict_source, row.verdict_id) == expected, (
                    parse_comment(row),
                    self.history,
                )
                if view is views.run_comments:
                    values_by_cluster[row.cluster_id].append(row.verdict)
        for cluster in self.read_rows(views.run_clusters):
            values = values_by_cluster[cluster.cluster_id]
            assert cluster.verdict in oracle.list_cluster_verdicts(values), (cluster, values)
            assert cluster.uncovered == values.count(None), (cluster, values)

    @contextmanager
    def track_departures(self):
        """Record the spam that a load, publish or prune removes. None of them may restore."""
        deleted, actions = self.read_deleted_comments(), self.read_rows(tables.actions)
        yield
        self.departed_spam = (self.departed_spam | deleted) - self.read_deleted_comments()
        if not self.pending:
            new_actions = self.read_rows(tables.actions)[len(actions) :]
            assert all(row.action == "delete" for row in new_actions), new_actions

    @invariant()
    def assert_feed_replays_to_spam(self):
        if self.pending:
            return
        replayed = set()
        for row in self.read_rows(views.moderation_actions):
            comment = parse_comment(row)
            assert row.comment_id == comment.comment_id
            assert row.action == ("restore" if comment in replayed else "delete"), row
            replayed ^= {comment}
        stored_spam = self.read_deleted_comments()
        self.departed_spam -= stored_spam
        assert replayed == stored_spam | self.filter_spam(self.departed_spam), self.history

    def assert_report_equals_recount(self):
        stored_days = {run.day for run in self.read_rows(views.run_summary, status="current")}
        spam = self.read_rows(views.stored_comments, verdict="spam")
        assert Counter((row.day, row.verdict_source) for row in spam) == {
            (row.day, row.verdict_source): row.comments
            for row in self.read_rows(views.report_spam)
            if row.day in stored_days
        }

    def assert_pending_verdict_shows(self):
        """Until the next writer, a verdict inserted by SQL shows only on what it names."""
        if len(self.pending) == 1:
            [pending] = self.pending
            for row in self.read_rows(views.stored_comments):
                resolution = oracle.resolve_comment(parse_comment(row), self.history)
                if resolution == (pending, pending.source):
                    assert row.verdict_id == pending.verdict_id, (row, self.history)

    def assert_still_deleted(self, comments):
        self.pending.clear()
        assert comments <= self.read_deleted_comments(), self.history

    def read_deleted_comments(self):
        """Return the current comments that are spam once the pending verdicts are applied."""
        return self.filter_spam(map(parse_comment, self.read_rows(views.stored_comments)))

    def filter_spam(self, comments):
        return {
            comment
            for comment in comments
            if (verdict := oracle.resolve_comment(comment, self.history)[0])
            and verdict.value == "spam"
        }

    def read_rows(self, table, **values):
        keys = "action_id", "run_id", "cluster_id", "record"
        order = [table.c[name] for name in keys if name in table.c]
        with self.database.engine.connect() as connection:
            return connection.execute(select(table).filter_by(**values).order_by(*order)).all()


def parse_comment(row):
    return Comment(row.day.day, row.author, row.text)


@pytest.mark.slow
def test_views_equal_the_oracle_after_any_sequence(database):
    example_count = 6 if database.engine.dialect.name == "sqlite" else 2
    run_state_machine_as_test(
        lambda: VerdictMachine(database),
        settings=settings(
            max_examples=example_count, stateful_step_count=25, phases=[Phase.generate]
        ),
    )
