import re
import shlex
from doctest import ELLIPSIS, OutputChecker
from pathlib import Path

from tests.cli.commands import run_cli

GUIDE = (Path(__file__).parents[2] / "docs/guides/moderating.md").read_text()


def test_worked_example_prints_what_the_guide_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in re.findall(r"```csv (\S+)\n(.*?)```", GUIDE, re.DOTALL):
        Path(name).write_text(content)
    transcript = "".join(re.findall(r"```console\n(.*?)```", GUIDE, re.DOTALL))
    steps = transcript.split("$ microclust ")[1:]
    assert steps
    for step in steps:
        command, _, expected = step.partition("\n")
        output = run_cli(*shlex.split(command))
        assert OutputChecker().check_output(expected.replace("…", "..."), output, ELLIPSIS), output
