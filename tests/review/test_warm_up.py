import subprocess
import sys

from tests.support.review_data import LOAN, load_sample_run

SCRIPT = """
import sys, threading
from types import SimpleNamespace
from microclust.store.database import connect_database
from tests.support.http_client import ReviewClient

url, *paths = sys.argv[1:]
database = SimpleNamespace(engine=connect_database(url))
for may_judge in False, True:
    client = ReviewClient(database, may_judge)
    for path in paths:
        client.get_page(path)
    for thread in threading.enumerate():
        if thread.name == "microclust-warm-up":
            thread.join()
    print("numba" in sys.modules)
"""


def test_page_views_load_numba_only_for_a_user_who_may_judge(sqlite_database, pytestconfig):
    load_sample_run(sqlite_database)
    cluster_path = f"/clusters/{sqlite_database.read_cluster('cluster_id', LOAN)}"
    paths = ["/", cluster_path, "/accounts", "/account?name=lender", "/verdicts", "/runs"]
    result = subprocess.run(
        [sys.executable, "-c", SCRIPT, sqlite_database.url, *paths],
        cwd=pytestconfig.rootpath,
        capture_output=True,
        text=True,
        check=True,
    )
    assert result.stdout.split() == ["False", "True"]
    assert "Traceback" not in result.stderr
