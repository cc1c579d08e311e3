"""The list of suspect contacts, and the page of one contact."""

from datetime import date

from fastapi import APIRouter, Response

from microclust.review.pagination import PAGE_SIZE, Page, get_row_range
from microclust.review.parameters import Id, PageNumber, SearchTerm
from microclust.review.request_context import ContextDependency
from microclust.store.queries.comments import CommentFilter, list_comments, list_contact_texts
from microclust.store.queries.contacts import find_contact_verdict, list_suspect_contacts
from microclust.store.queries.rows import RowRange
from microclust.store.queries.search import normalize_contact
from microclust.store.queries.verdicts import VerdictFilter, list_verdicts

MAX_TEXTS_PER_CONTACT = 3

router = APIRouter()


@router.get("/contacts")
def show_contacts(
    context: ContextDependency,
    day: date | None = None,
    verdict: VerdictFilter = "open",
    q: SearchTerm = "",
    page: PageNumber = 1,
) -> Response:
    run_id = context.select_run(day).run_id
    contacts = list_suspect_contacts(
        context.connection,
        run_id,
        get_row_range(page),
        verdict=verdict,
        value_substring=q and normalize_contact(q),
    )
    contact_page = Page.from_range(contacts.rows, page)
    values = [contact.value for contact in contact_page.rows]
    return context.render_template(
        "contacts.html",
        page=contact_page,
        contact_count=contacts.total_count,
        verdict=verdict,
        search_term=q,
        repeated_texts=list_contact_texts(
            context.connection, run_id, values, MAX_TEXTS_PER_CONTACT
        ),
    )


@router.get("/contact")
def show_contact(
    context: ContextDependency,
    value: str,
    day: date | None = None,
    run: Id | None = None,
    page: PageNumber = 1,
) -> Response:
    run_id = context.select_run(day, run).run_id
    connection = context.connection
    comments = list_comments(connection, CommentFilter(run_id, contact=value), get_row_range(page))
    return context.render_template(
        "contact.html",
        contact=value,
        verdict=find_contact_verdict(connection, value),
        history=list_verdicts(connection, RowRange(PAGE_SIZE), contact=value),
        page=Page.from_range(comments.rows, page),
        comment_count=comments.total_count,
    )
