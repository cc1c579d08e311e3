import shutil
import subprocess
import sys

import pytest
from sqlalchemy import inspect

from microclust.errors import DatabaseError
from microclust.store import views
from microclust.store.database import connect_database
from tests.support.run_builders import ADVERT, DatabaseFixture

PUBLIC_COLUMNS = {
    "moderation_queue": "day cluster_id campaign_id family_id score reasons verdict size variants "
    "authors posts sample_text keywords",
    "clustered_comments": "day cluster_id campaign_id family_id comment_id author post posted_at "
    "text similarity is_representative score verdict",
    "comment_contacts": "day comment_id author text kind value",
    "suspect_accounts": "day author comments clusters score reasons verdict",
    "topic_summary": "day topic_id size keywords sample_text",
    "comment_topics": "day comment_id topic_id",
}


def test_views_have_their_public_columns(database):
    for view, columns in PUBLIC_COLUMNS.items():
        assert database.execute_sql(f"SELECT {', '.join(columns.split())} FROM {view}") == []
    assert set(inspect(database.engine).get_view_names()) == set(views.metadata.tables)


def test_current_database_opens_without_alembic_or_numba(home):
    connect_database()
    assert (home / "microclust.db").exists()
    script = (
        "import sys; from microclust.store.database import connect_database; connect_database();"
        "assert not {'alembic', 'numba'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("scheme", ["postgres", "postgresql+psycopg2"])
def test_airflow_postgresql_url_schemes_use_psycopg(postgres_url, scheme):
    engine = connect_database(postgres_url.replace("postgresql", scheme))
    assert engine.dialect.driver == "psycopg"
    engine.dispose()


@pytest.mark.parametrize(
    "url", ["comments.db", "oracle://me:secret@127.0.0.1/x", "mysql://a:b@c:d"]
)
def test_invalid_url_error_shows_the_expected_format(url):
    with pytest.raises(DatabaseError, match="must look like"):
        connect_database(url)


def test_connection_error_omits_the_password(postgres):
    url = postgres.url.replace("postgres@", "postgres:secret@") + "/missing"
    with pytest.raises(DatabaseError, match='"missing" does not exist') as error:
        connect_database(url)
    assert "secret" not in str(error.value)


def test_non_database_file_is_rejected_and_unchanged(tmp_path):
    path = tmp_path / "comments.csv"
    path.write_text("text\nhello\n" * 50)
    with pytest.raises(DatabaseError, match="not a database"):
        connect_database(f"sqlite:///{path}")
    assert path.read_text() == "text\nhello\n" * 50


def test_copy_of_an_idle_sqlite_file_has_all_committed_rows(tmp_path):
    database = DatabaseFixture(f"sqlite:///{tmp_path}/microclust.db")
    database.load_clusters([ADVERT] * 2)
    database.judge_cluster("spam", ADVERT)
    copy = shutil.copy(tmp_path / "microclust.db", tmp_path / "copy.db")
    assert DatabaseFixture(f"sqlite:///{copy}").read_verdicts() == {ADVERT: "spam"}
