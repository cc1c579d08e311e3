import csv
import io
import json

from tests.cli.commands import run_cli
from tests.support.run_builders import CommentSpec


def test_actions_include_sql_verdicts_and_resume_after_an_id(queue_database):
    header = "action_id,action,day,comment_id,author,post,text,verdict_id,verdict_source,category"
    assert run_cli("actions") == f"{header},created_at\n"
    queue_database.load_clusters([CommentSpec("=1+1", id=name) for name in ("-7", "007")], day=2)
    queue_database.insert_verdict("spam", "=1+1", day=2)
    rows = list(csv.DictReader(io.StringIO(run_cli("actions"))))
    assert [(row["action"], row["comment_id"], row["text"]) for row in rows] == [
        ("delete", "-7", "\t=1+1"),
        ("delete", "007", "\t=1+1"),
    ]
    run_cli("verdict", "007", "ok", "--comment")
    row = json.loads(run_cli("actions", "--after", rows[-1]["action_id"], "--format", "jsonl"))
    assert (row["action"], row["comment_id"], row["text"]) == ("restore", "007", "=1+1")
