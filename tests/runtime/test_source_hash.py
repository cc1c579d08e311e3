import pytest

from microclust.runtime.source_hash import hash_directories


def create_package(directory):
    (directory / "nested").mkdir(parents=True)
    (directory / "constants.py").write_text("LIMIT = 1")
    (directory / "nested" / "words.txt").write_text("a")
    return directory


@pytest.mark.parametrize("name", ["constants.py", "nested/words.txt", "added.toml"])
def test_hash_changes_with_any_file(tmp_path, name):
    original_hash = hash_directories(create_package(tmp_path))
    (tmp_path / name).write_text("changed")
    assert hash_directories(tmp_path) != original_hash


def test_renamed_file_is_still_hashed(tmp_path):
    renamed = (create_package(tmp_path) / "constants.py").rename(tmp_path / "limits.py")
    original_hash = hash_directories(tmp_path)
    renamed.write_text("LIMIT = 2")
    assert hash_directories(tmp_path) != original_hash


def test_hash_ignores_bytecode_and_install_location(tmp_path):
    first, second = create_package(tmp_path / "first"), create_package(tmp_path / "second")
    (second / "__pycache__").mkdir()
    (second / "__pycache__" / "constants.pyc").write_bytes(b"\0")
    assert hash_directories(first) == hash_directories(second)
