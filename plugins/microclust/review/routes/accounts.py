"""The list of flooding accounts, and the page of one account."""

from datetime import date

import polars as pl
from fastapi import APIRouter, Response

from microclust.review.pagination import PAGE_SIZE, Page, get_row_range
from microclust.review.parameters import Id, PageNumber, SearchTerm
from microclust.review.request_context import ContextDependency
from microclust.store.queries.accounts import (
    list_suspect_accounts,
    read_account_scores,
    read_account_verdicts,
)
from microclust.store.queries.comments import CommentFilter, list_author_texts, list_comments
from microclust.store.queries.rows import RowRange
from microclust.store.queries.search import search_run
from microclust.store.queries.verdicts import VerdictFilter, list_verdicts
from microclust.text.anonymous_authors import is_identifiable_author

MAX_TEXTS_PER_ACCOUNT = 3

router = APIRouter()


@router.get("/accounts")
def show_accounts(
    context: ContextDependency,
    day: date | None = None,
    verdict: VerdictFilter = "open",
    q: SearchTerm = "",
    page: PageNumber = 1,
) -> Response:
    run = context.select_run(day)
    run_id = run.run_id
    accounts = list_suspect_accounts(
        context.connection, run_id, get_row_range(page), verdict=verdict, name_substring=q
    )
    account_page = Page.from_range(accounts.rows, page)
    authors = [account.author for account in account_page.rows]
    return context.render_template(
        "accounts.html",
        page=account_page,
        account_count=accounts.total_count,
        verdict=verdict,
        search_term=q,
        search_result=search_run(context.connection, run, q) if q else None,
        repeated_texts=list_author_texts(
            context.connection, run_id, authors, MAX_TEXTS_PER_ACCOUNT
        ),
    )


@router.get("/account")
def show_account(
    context: ContextDependency,
    name: str,
    day: date | None = None,
    run: Id | None = None,
    page: PageNumber = 1,
) -> Response:
    selected_run = context.select_run(day, run)
    connection, run_id = context.connection, selected_run.run_id
    comments = list_comments(connection, CommentFilter(run_id, author=name), get_row_range(page))
    return context.render_template(
        "account.html",
        author=name,
        is_shared_name=not pl.select(is_identifiable_author(pl.lit(name))).item(),
        account_score=read_account_scores(connection, run_id, [name]).get(name),
        verdict=read_account_verdicts(connection, [name], selected_run.day).get(name),
        history=list_verdicts(connection, RowRange(PAGE_SIZE), author=name),
        page=Page.from_range(comments.rows, page),
        comment_count=comments.total_count,
    )
