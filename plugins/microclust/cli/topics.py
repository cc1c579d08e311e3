"""`microclust topics`: the topic pipeline, without Airflow."""

from typing import TYPE_CHECKING

import typer

from microclust.cli.formatting import print_table, sanitize_terminal_text
from microclust.cli.options import (
    DatabaseOption,
    DumpArgument,
    MachineCountOption,
    QueryOption,
    add_settings_options,
)
from microclust.topics.settings import TopicSettings

if TYPE_CHECKING:
    from microclust.store.queries.topics import Topic, TopicRun

commands = typer.Typer()


@commands.command(name="topics")
@add_settings_options(TopicSettings)
def find_topics(
    dump: DumpArgument,
    query: QueryOption = None,
    database_url: DatabaseOption = None,
    machine_count: MachineCountOption = 1,
    *,
    settings: TopicSettings,
) -> None:
    """Find a dump's topics and load them into the database."""
    from microclust.cli.pipeline import execute_pipeline
    from microclust.stages.local_runner import run_topics_locally
    from microclust.store.queries.topics import get_topic_run, list_topics

    pipeline = execute_pipeline(
        run_topics_locally, dump, query, database_url, settings, machine_count
    )
    with pipeline as (connection, run_id):
        run = get_topic_run(connection, run_id)
        topics = list_topics(connection, run)
    print(f"Topic run {run.run_id} for {run.day}")
    if topics:
        _print_topics(run, topics, settings.k)
    else:
        print(f"{run.comments:,} comments, all too short. The day's topics are unchanged.")


def _print_topics(run: TopicRun, topics: list[Topic], requested_count: int | None) -> None:
    assigned_count = sum(topic.size for topic in topics)
    too_short_count = run.comments - assigned_count
    print(
        f"{run.comments:,} comments: {assigned_count:,} with a topic, {too_short_count:,} too short"
    )
    if requested_count and len(topics) < requested_count:
        print(f"The texts differ too little for {requested_count} topics, at these thresholds.")
    stop_reason = "converged" if run.converged else "stopped by --max-rounds"
    print(f"Topics: {len(topics)}. Rounds: {run.rounds}, {stop_reason}.\n")
    rows = [
        {
            "Topic": topic.topic_id,
            "Size": topic.size,
            **({} if topic.spam_share is None else {"Spam": f"{topic.spam_share:.0%}"}),
            "Keywords and a sample": [topic.keywords, sanitize_terminal_text(topic.sample_text)],
        }
        for topic in topics
    ]
    print_table(rows)
