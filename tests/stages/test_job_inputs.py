"""What a clustering machine is sent."""

import shutil
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest

from microclust.schemas import SNAPSHOT_SCHEMAS, VerdictSnapshot
from microclust.settings import Settings
from microclust.stages.jobs import Job
from microclust.stages.local_runner import run_clustering_stages
from microclust.stages.nightly import NightlyStage
from microclust.stages.nightly.split import split_dump
from microclust.stages.workspace import Workspace

PRIVATE_VALUE = "private-value-of-the-site"


@pytest.mark.parametrize("file_format", ["csv", "ndjson", "parquet"])
def test_machines_need_no_id_author_post_or_profile(tmp_path, file_format):
    private_columns = dict.fromkeys(["id", "author", "post", "nickname", "website"], PRIVATE_VALUE)
    dump = pl.DataFrame({"text": ["one public comment", "one public comment!"], **private_columns})
    getattr(dump, f"write_{file_format}")(dump_path := tmp_path / f"dump.{file_format}")
    accounts = pl.DataFrame([{"author": PRIVATE_VALUE}], SNAPSHOT_SCHEMAS["accounts"])
    verdicts = replace(VerdictSnapshot.create_empty(), accounts=accounts)
    workspace = split_dump(dump_path, str(tmp_path), "run", Settings(), 1, verdicts)

    run_clustering_stages(workspace)

    sent_bytes = b""
    for stage in NightlyStage.PREPARE, NightlyStage.FILTER, NightlyStage.LINK:
        (machine_directory := tmp_path / stage).mkdir()
        for name in Job(workspace, stage, 0).list_input_files():
            shutil.copy(workspace.get_path(name), machine_directory)
        sent_bytes += b"".join(map(Path.read_bytes, machine_directory.iterdir()))
        job = Job(Workspace(machine_directory), stage, 0)
        job.run()
        assert job.is_complete()
    assert b"one public comment" in sent_bytes
    assert PRIVATE_VALUE.encode() not in sent_bytes
