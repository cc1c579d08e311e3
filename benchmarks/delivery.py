"""Time the delivery of an action feed to a webhook, and to WordPress's tables on MariaDB.

    python -m benchmarks.delivery [--actions 100000] [--db URL]

--db must name an empty database, and defaults to a temporary SQLite file. Both destinations are on
loopback. The CPU time includes the webhook's receiver and MariaDB.
"""

import argparse
import tempfile
import time

import psutil
from sqlalchemy import text

from microclust.delivery.destination import Destination
from tests.readers.site_database import create_site_engine
from tests.servers.mariadb import start_mariadb_server
from tests.servers.webhook import start_webhook_server
from tests.servers.wordpress import WordPress
from tests.support.delivery_builders import (
    append_actions,
    create_included_destination,
    create_webhook,
    run_delivery,
)
from tests.support.http_client import ReviewClient
from tests.support.run_builders import DatabaseFixture


def read_cpu_seconds() -> float:
    processes = [psutil.Process(), *psutil.Process().children()]
    return sum(process.cpu_times().user + process.cpu_times().system for process in processes)


def time_delivery(store: DatabaseFixture, name: str, destination: Destination) -> None:
    start, cpu_start = time.perf_counter(), read_cpu_seconds()
    state_counts = run_delivery(store, destination, name)
    seconds, cpu_seconds = time.perf_counter() - start, read_cpu_seconds() - cpu_start
    print(f"{name}: {dict(state_counts)} in {seconds:.1f} s, {cpu_seconds:.1f} s of CPU")


def time_deliveries_page(store: DatabaseFixture) -> None:
    client = ReviewClient(store, may_judge=False)
    client.get_page("/deliveries")
    start = time.perf_counter()
    client.get_page("/deliveries")
    print(f"deliveries page: {time.perf_counter() - start:.2f} s")


def insert_wordpress_comments(url: str, comment_count: int) -> None:
    statement = f"""
        INSERT INTO wp_comments (comment_ID, comment_post_ID, comment_author, comment_content)
        SELECT seq, 1, 'guest', 'spam' FROM seq_1_to_{comment_count}"""
    with create_site_engine(url).begin() as connection:
        connection.execute(text(statement))
        connection.execute(text(f"UPDATE wp_posts SET comment_count = {comment_count}"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actions", type=int, default=100_000)
    parser.add_argument("--db")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        store = DatabaseFixture(arguments.db or f"sqlite:///{directory}/microclust.db")
        append_actions(store, "delete", range(1, arguments.actions + 1))
        with start_webhook_server() as server:
            time_delivery(store, "webhook", create_webhook(server.url))
        time_deliveries_page(store)
        with start_mariadb_server() as mariadb:
            url = WordPress(mariadb).database_url
            insert_wordpress_comments(url, arguments.actions)
            time_delivery(store, "wordpress", create_included_destination("wordpress", url))


if __name__ == "__main__":
    main()
