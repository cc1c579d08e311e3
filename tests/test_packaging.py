"""What an installation relies on, but a Linux checkout with every extra would not reveal."""

import tomllib

from packaging.requirements import Requirement

from tests.servers import REPO, run_command

PROJECT = tomllib.loads((REPO / "pyproject.toml").read_text())["project"]


def parse_requirements(*extras):
    lines = [line for extra in extras for line in PROJECT["optional-dependencies"][extra]]
    return {item.name: item for item in map(Requirement, PROJECT["dependencies"] + lines)}


def test_time_zones_and_mysql_password_encryption_are_declared():
    assert "tzdata" in parse_requirements()
    assert "rsa" in parse_requirements("mysql")["pymysql"].extras


def test_airflow_and_its_providers_have_upper_bounds():
    requirements = parse_requirements(*PROJECT["optional-dependencies"])
    has_upper_bound = {
        name: any(clause.operator == "<" for clause in requirement.specifier)
        for name, requirement in requirements.items()
        if name.startswith("apache-airflow")
    }
    assert set(has_upper_bound.values()) == {True}, has_upper_bound


def test_shell_scripts_keep_lf_line_endings_under_autocrlf(tmp_path):
    git = ["git", "-c", "core.autocrlf=true", f"--git-dir={tmp_path}/.git", f"--work-tree={REPO}"]
    run_command(["git", "init", tmp_path])
    run_command([*git, "add", ".gitattributes", ".ci", "include"], cwd=REPO)
    run_command([*git, "checkout-index", "--all", f"--prefix={tmp_path}/checkout/"], cwd=REPO)
    contents = [path.read_bytes() for path in (tmp_path / "checkout").rglob("*") if path.is_file()]
    assert {b"\r" in content for content in contents if content.startswith(b"#!")} == {False}
