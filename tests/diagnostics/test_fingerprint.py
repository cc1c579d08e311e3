import os
import shutil
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest

from microclust import MicroclustError
from microclust.diagnostics import fingerprint
from microclust.diagnostics.fingerprint import PACKAGE_DIRECTORY, hash_package_files
from microclust.diagnostics.machine_probe import MachineRequirements


@pytest.fixture
def package_copy(tmp_path):
    ignore_bytecode = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(PACKAGE_DIRECTORY, tmp_path / "microclust", ignore=ignore_bytecode)


def append_newline(path):
    path.write_bytes(path.read_bytes() + b"\n")


def run_probe(package_directory, work_directory):
    """Run the probe in a process that imports microclust from `package_directory`."""
    arguments = MachineRequirements.from_this_machine().build_probe_arguments(str(work_directory))
    return subprocess.run(
        [sys.executable, "-P", *arguments],
        env=os.environ | {"PYTHONPATH": str(package_directory.parent)},
        capture_output=True,
        text=True,
    )


def test_probe_accepts_a_copy_of_the_package(package_copy, tmp_path):
    result = run_probe(package_copy, tmp_path / "work")
    assert (result.returncode, result.stderr) == (0, "")


def test_probe_rejects_modified_source_with_the_same_version(package_copy, tmp_path):
    append_newline(package_copy / "text/contacts/handles.py")
    result = run_probe(package_copy, tmp_path / "work")
    assert result.returncode == 1
    assert "Fingerprint mismatch with the Airflow worker: microclust source is" in result.stderr


@pytest.mark.parametrize(
    "pattern", ["settings.py", "similarity/*.py", "stages/nightly/*.py", "text/**/*.txt"]
)
def test_source_hash_changes_with_file_content(package_copy, pattern):
    append_newline(min(package_copy.glob(pattern)))
    assert hash_package_files(package_copy) != hash_package_files(PACKAGE_DIRECTORY)


def test_source_hash_changes_with_file_name(package_copy):
    (package_copy / "settings.py").rename(package_copy / "settings2.py")
    assert hash_package_files(package_copy) != hash_package_files(PACKAGE_DIRECTORY)


@pytest.mark.parametrize(
    "name", ["text/__pycache__/tokens.pyc", "text/.DS_Store", "settings.py~", "review/new.html"]
)
def test_source_hash_ignores_files_that_machines_do_not_use(package_copy, name):
    (package_copy / name).parent.mkdir(exist_ok=True)
    (package_copy / name).write_text("content")
    assert hash_package_files(package_copy) == hash_package_files(PACKAGE_DIRECTORY)


def test_updated_public_suffix_list_is_rejected(tmp_path, monkeypatch):
    requirements = MachineRequirements.from_this_machine()
    suffix_list = Path(shutil.copy(fingerprint.PSLFILE, tmp_path))
    append_newline(suffix_list)
    monkeypatch.setattr(fingerprint, "PSLFILE", suffix_list)
    with pytest.raises(MicroclustError, match="worker: Public Suffix List is"):
        requirements.verify_machine(str(tmp_path))


def test_mismatch_error_names_each_component_and_both_versions(tmp_path):
    expected = fingerprint.compute_fingerprint() | {"Unicode": "1.0", "pypinyin": "0.1"}
    message = rf"Unicode is {unicodedata.unidata_version}, expected 1\.0; pypinyin is .* 0\.1\."
    with pytest.raises(MicroclustError, match=message):
        MachineRequirements(expected, 0).verify_machine(str(tmp_path))


def test_insufficient_disk_space_is_rejected(tmp_path):
    with pytest.raises(MicroclustError, match="MB free"):
        MachineRequirements.from_this_machine(10**18).verify_machine(str(tmp_path))
