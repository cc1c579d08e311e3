"""Serves the review app on loopback without Airflow, and drives it in a browser."""

import socket
from contextlib import contextmanager
from threading import Thread
from typing import Annotated

import uvicorn
from fastapi import Cookie
from playwright.sync_api import expect

from microclust.review.app import create_app
from microclust.review.security import User


def get_cookie_user(user: Annotated[str, Cookie()] = "mod"):
    return User(user, may_judge=True)


@contextmanager
def serve_app(database):
    """Yield the base URL."""
    app = create_app(lambda: database.engine, get_cookie_user)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


def set_user(page, name):
    page.context.add_cookies([{"name": "user", "value": name, "url": "http://127.0.0.1"}])


def press_keys(page, *keys):
    """Press keys without a pause, then wait until the mutation queue is empty."""
    for key in keys:
        page.keyboard.press(key)
    wait_until_idle(page)


def wait_until_idle(page):
    expect(page.locator("body")).not_to_have_attribute("aria-busy", "true")


def navigate_with_key(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def get_current_row(page):
    return page.locator("[data-row].current")
