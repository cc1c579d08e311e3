"""Work files on a real SFTP server."""

import os
from datetime import timedelta

from microclust.moderation.verdict_snapshots import snapshot_active_verdicts
from microclust.settings import Settings
from microclust.stages.local_runner import run_clustering_stages
from microclust.stages.nightly.load import load_result
from microclust.stages.nightly.split import split_dump
from microclust.stages.workspace import Workspace
from microclust.stages.workspace_cleanup import delete_expired_workspaces
from microclust.store.database import connect_database
from tests.support.dump_builders import compute_expected_clusters, read_stored_clusters, write_dump


def test_pipeline_runs_with_its_dump_and_work_url_on_sftp(sftp_url, tmp_path):
    root_url, database_url = f"{sftp_url}{tmp_path}", f"sqlite:///{tmp_path}/a.db"
    dump_url = f"{root_url}/{write_dump(tmp_path / 'a.csv')}"
    engine = connect_database(database_url)
    verdicts = snapshot_active_verdicts(engine, Settings().get_day())

    workspace = split_dump(dump_url, f"{root_url}/work", "run", Settings(), 2, verdicts)
    run_clustering_stages(Workspace(workspace.url))
    load_result(workspace, engine)
    workspace.delete_directory()

    assert read_stored_clusters(database_url) == compute_expected_clusters()
    assert list((tmp_path / "work").iterdir()) == []


def test_only_expired_workspaces_are_deleted(sftp_url, tmp_path):
    work_url = f"{sftp_url}{tmp_path}/work"
    expired, recent = (Workspace.from_identity(work_url, name) for name in ("expired", "recent"))
    for workspace in (expired, recent):
        workspace.write_json("a.json", None)
    os.utime(expired.get_path("a.json"), (0, 1))

    delete_expired_workspaces(work_url, timedelta(days=1))

    assert [path.name for path in (tmp_path / "work").iterdir()] == [recent.key]
