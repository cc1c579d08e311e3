"""Debian's WordPress on MariaDB and PHP's built-in server, with outbound requests off."""

import json
import os
import re
import subprocess
from http.client import HTTPConnection
from pathlib import Path

import pytest

from tests.servers import (
    require_executable,
    reserve_port,
    run_command,
    skip_unavailable,
    wait_until,
)

WORDPRESS_DIRECTORY = Path("/usr/share/wordpress")
SCRIPT_DIRECTORY = Path(__file__).with_name("wordpress_site")
PHP_OPTIONS = (
    *("-d", "allow_url_fopen=0"),
    *("-d", "disable_functions=mail,fsockopen,stream_socket_client,curl_exec,curl_multi_exec"),
)


class WordPress:
    """A site with one post."""

    def __init__(self, mariadb):
        self._php_command = [require_executable("php"), *PHP_OPTIONS]
        if not WORDPRESS_DIRECTORY.is_dir():
            skip_unavailable("wordpress is not installed; run .ci/install-servers")
        self.database_url = mariadb.create_database()
        self.port = reserve_port()
        self._environment = os.environ | {
            "ABSPATH": f"{WORDPRESS_DIRECTORY}/",
            "DB_HOST": f"127.0.0.1:{mariadb.port}",
            "DB_NAME": self.database_url.rpartition("/")[2],
            "WP_HOME": f"http://127.0.0.1:{self.port}",
        }
        self._run_script("install.php")

    def start_server(self, log):
        command = [*self._php_command, "-S", f"127.0.0.1:{self.port}", "router.php"]
        return subprocess.Popen(
            command, cwd=SCRIPT_DIRECTORY, env=self._environment, stdout=log, stderr=log
        )

    def add_comments(self, comments):
        """Add `comments`, each a dict of columns without `comment_`. Return their ids."""
        rows = [
            {f"comment_{name}": value for name, value in {"post_ID": 1, **comment}.items()}
            for comment in comments
        ]
        return json.loads(self._run_script("add_comments.php", input=json.dumps(rows)))

    def read_post(self):
        """Return the ids of the comments on the post's page, and the count in their heading."""
        connection = HTTPConnection("127.0.0.1", self.port)
        connection.request("GET", "/?p=1")
        html = connection.getresponse().read().decode()
        connection.close()
        assert "Hello world!" in html, html
        count = re.search(r">(\d+|One) responses? to", html)[1].replace("One", "1")
        return set(map(int, re.findall(r'<li id="comment-(\d+)"', html))), int(count)

    def _run_script(self, name, **options):
        command = [*self._php_command, SCRIPT_DIRECTORY / name]
        return run_command(command, env=self._environment, **options).stdout


@pytest.fixture
def wordpress(mariadb, tmp_path):
    site, log_path = WordPress(mariadb), tmp_path / "php.log"
    with log_path.open("w") as log, site.start_server(log) as server:
        try:
            wait_until(lambda: "started" in log_path.read_text(), f"PHP to start; see {log_path}")
            yield site
        finally:
            server.kill()
