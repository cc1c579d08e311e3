"""A day's topics, each with its flagged comments and its keywords' examples."""

from datetime import date
from typing import Literal

from fastapi import APIRouter, Response

from microclust.errors import NotFoundError
from microclust.review.pagination import Page, get_row_range
from microclust.review.parameters import Id, PageNumber, SearchTerm
from microclust.review.request_context import ContextDependency, RequestContext
from microclust.store.queries.runs import find_current_run
from microclust.store.queries.topics import (
    TopicHeading,
    find_current_topic,
    list_current_topic_runs,
    list_flagged_comments,
    list_topic_examples,
    list_topics,
    read_keywords_with_examples,
)

router = APIRouter()


@router.get("/topics")
def show_topics(
    context: ContextDependency,
    day: date | None = None,
    order: Literal["size", "spam"] = "size",
    page: PageNumber = 1,
) -> Response:
    topic_runs = {run.day: run for run in list_current_topic_runs(context.connection)}
    day = day or max(topic_runs, default=None)
    # Unlike the other pages, this one does not require a nightly run.
    context.run = find_current_run(context.connection, day)

    topic_run = topic_runs.get(day) if day else None
    topics = list_topics(context.connection, topic_run) if topic_run else []
    linked_keywords = (
        read_keywords_with_examples(context.connection, topic_run) if topic_run else ()
    )
    if order == "spam":
        topics.sort(key=lambda topic: topic.spam_share or 0, reverse=True)
    return context.render_template(
        "topics.html",
        day=day,
        days=list(topic_runs),
        topic_run=topic_run,
        page=Page.from_all_rows(topics, page),
        topic_sizes=[topic.size for topic in topics],
        linked_keywords=linked_keywords,
        order=order,
    )


@router.get("/topics/{topic_id}/flagged")
def show_flagged_comments(
    context: ContextDependency, topic_id: Id, page: PageNumber = 1
) -> Response:
    topic = _get_topic(context, topic_id)
    run = context.select_run(topic.day)
    comments = list_flagged_comments(context.connection, topic, run.run_id, get_row_range(page))
    return context.render_template(
        "topic_comments.html",
        topic=topic,
        page=Page.from_range(comments.rows, page),
        comment_count=comments.total_count,
    )


@router.get("/topics/{topic_id}/examples")
def show_topic_examples(context: ContextDependency, topic_id: Id, keyword: SearchTerm) -> Response:
    topic = _get_topic(context, topic_id)
    context.run = find_current_run(context.connection, topic.day)
    examples = list_topic_examples(context.connection, topic, keyword)
    return context.render_template(
        "topic_examples.html", topic=topic, keyword=keyword, examples=examples
    )


def _get_topic(context: RequestContext, topic_id: int) -> TopicHeading:
    topic = find_current_topic(context.connection, topic_id)
    if topic is None:
        raise NotFoundError("There is no such topic. Its run may have been replaced or pruned.")
    return topic
