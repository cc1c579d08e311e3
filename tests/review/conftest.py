from contextlib import ExitStack

import pytest

from tests.servers import require_executable


@pytest.fixture
def client(database):
    """A moderator's client for the app without Airflow, parametrized by database backend."""
    from tests.support.http_client import ReviewClient

    with ReviewClient(database) as client:
        yield client


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=180_000)
    with sync_playwright() as playwright:
        loopback_only_flag = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(
            executable_path=require_executable("chromium"),
            args=[loopback_only_flag, "--disable-gpu"],
        )
        yield browser
        browser.close()


@pytest.fixture
def base_url(database):
    """The URL of the app, served without Airflow."""
    from tests.support.review_browser import serve_app

    with serve_app(database) as url:
        yield url


@pytest.fixture
def create_page(chromium):
    """A function that returns a laptop-sized page, with cookies and storage of its own."""
    with ExitStack() as exit_stack:

        def create():
            context = chromium.new_context(
                viewport={"width": 1366, "height": 768}, locale="en", reduced_motion="reduce"
            )
            exit_stack.enter_context(context).set_default_timeout(180_000)
            return context.new_page()

        yield create


@pytest.fixture
def page(create_page):
    return create_page()
