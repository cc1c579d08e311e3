import os
from datetime import timedelta

from microclust.stages.workspace import MANIFEST_FILE
from microclust.stages.workspace_cleanup import delete_expired_workspaces


def test_only_workspaces_without_recent_files_are_deleted(tmp_path):
    expired, resumed, unrelated = "a" * 32, "b" * 32, "c" * 32
    old_files = {
        expired: MANIFEST_FILE,
        resumed: MANIFEST_FILE,
        unrelated: "photo.jpg",
        "notes": MANIFEST_FILE,
    }
    for directory_name, file_name in old_files.items():
        path = tmp_path / directory_name / file_name
        path.parent.mkdir()
        path.touch()
        os.utime(path, (1, 1))
    (tmp_path / resumed / "machines.json").touch()

    delete_expired_workspaces(str(tmp_path), timedelta(days=7))

    assert {path.name for path in tmp_path.iterdir()} == {resumed, unrelated, "notes"}
