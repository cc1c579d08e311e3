"""The package as users install it: from a wheel or a git URL, without Airflow."""

import os
import shutil
import sys
import zipfile
from types import SimpleNamespace

import pytest

from tests.servers import REPO, run_command

pytestmark = pytest.mark.slow

UV = [sys.executable, "-m", "uv", "--quiet"]
WARM_CACHE = "from microclust.library import warm; warm()"
# File modes do not restrict root, so os.access is patched to report a read-only cache.
MAIN_WITH_READ_ONLY_CACHE = """
import os
os.access = lambda path, mode, access=os.access: mode != os.W_OK and access(path, mode)
from microclust.cli import main
main()
"""


def commit_working_tree(directory):
    """Commit the working tree, with its uncommitted changes, to a new repository in `directory`."""
    run_command(["git", "init", directory])
    git = ["git", f"--git-dir={directory}/.git", f"--work-tree={REPO}"]
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    run_command([*git, "add", "--all"], cwd=REPO)
    run_command([*git, *identity, "commit", "--no-gpg-sign", "--no-verify", "--message=Snapshot"])


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    """A venv with microclust installed from a git URL, and its own warmed kernel cache."""
    directory = tmp_path_factory.mktemp("installation")
    repository, venv, cache = (directory / name for name in ("repository", "venv", "cache"))
    shutil.copy(REPO / "include/sample/comments.csv", directory)
    commit_working_tree(repository)
    run_command([*UV, "venv", "--python", sys.executable, venv])
    run_command([*UV, "pip", "install", "--python", venv, f"git+{repository.as_uri()}"])

    def run_in_venv(program, *arguments):
        environment = os.environ | {"MICROCLUST_CACHE": str(cache), "NUMBA_DEBUG_CACHE": "1"}
        command = [venv / "bin" / program, *arguments]
        return run_command(command, cwd=directory, env=environment).stdout

    run_in_venv("python", "-c", WARM_CACHE)
    [site_packages] = venv.glob("lib/*/site-packages")
    return SimpleNamespace(run=run_in_venv, site_packages=site_packages, cache=cache)


def test_installed_command_clusters_the_sample_without_compiling(installation):
    output = installation.run("microclust", "run", "comments.csv")
    assert "招聘居家兼职" in output
    assert "data loaded" in output
    assert "data saved" not in output, "warm() did not compile every kernel"


def test_installation_does_not_include_airflow(installation):
    assert not (installation.site_packages / "airflow").exists()


def test_kernels_load_from_a_mirror_of_a_read_only_cache(installation):
    output = installation.run("python", "-c", MAIN_WITH_READ_ONLY_CACHE, "run", "comments.csv")
    assert "data loaded" in output
    assert "data saved" not in output
    assert str(installation.cache) not in output


def test_wheel_has_the_same_files_as_the_git_installation(installation, tmp_path):
    run_command([*UV, "build", "--wheel", "--out-dir", tmp_path, REPO])
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        wheel_files = {name for name in archive.namelist() if ".dist-info/" not in name}
    installed_files = {
        str(path.relative_to(installation.site_packages))
        for path in installation.site_packages.glob("microclust/**/*")
        if path.is_file() and path.suffix != ".pyc"
    }
    assert wheel_files == installed_files
