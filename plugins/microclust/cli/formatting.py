"""Terminal output: sanitized text, tables and run summaries."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from microclust.store.queries.clusters import Cluster, QueueEntry
    from microclust.store.queries.runs import RunSummary

MAX_TEXT_LENGTH = 120
MAX_DETAIL_LENGTH = 300
MAX_FIELD_LENGTH = 2000

# Most clusters are `payload` or `plain`. These roles change what the right verdict is.
_ROLE_NOTES = {
    "commentary": "commentary: quotes another text, or warns about it",
    "original": "original: other accounts copied this text",
    "copy": "copy: posted by accounts that copy other comments",
}

# Escape sequences and bidirectional overrides would let a comment rewrite the terminal's content.
_WHITESPACE_OR_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def sanitize_terminal_text(text: str, max_length: int = MAX_TEXT_LENGTH) -> str:
    """Return `text` as one line of at most `max_length` characters, with no control characters."""
    text = _WHITESPACE_OR_CONTROL.sub(" ", text).strip()
    return text if len(text) <= max_length else text[: max_length - 1] + "…"


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def print_field(label: str, *lines: str | None) -> None:
    """Print `lines` in a column beside `label`. Empty lines are omitted."""
    for index, line in enumerate(filter(None, lines)):
        print(f"{'' if index else label:<12} {sanitize_terminal_text(line, MAX_FIELD_LENGTH)}")


def print_table(rows: Sequence[Mapping[str, object]]) -> None:
    """Print `rows` with their keys as the header, or nothing if there are no rows.

    A list value is a multi-line cell, in which the lines after the first are dimmed.
    """
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    def format_cell(value: object) -> Text:
        first_line, *details = value if isinstance(value, list) else [value]
        lines = [Text("" if first_line is None else sanitize_terminal_text(str(first_line)))]
        for detail in filter(None, details):
            lines.append(Text(sanitize_terminal_text(str(detail), MAX_DETAIL_LENGTH), style="dim"))
        return Text("\n").join(lines)

    if not rows:
        return
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for name, value in rows[0].items():
        is_number = isinstance(value, int)
        table.add_column(
            name, justify="right" if is_number else "left", no_wrap=is_number, overflow="fold"
        )
    for row in rows:
        table.add_row(*map(format_cell, row.values()))
    Console().print(table)


def print_queue_entries(entries: Iterable[QueueEntry], *, folds_groups: bool = False) -> None:
    """`folds_groups` is that of the `QueueFilter` that listed `entries`."""

    def describe_relation(cluster: Cluster) -> str:
        if folds_groups and cluster.group_id:
            return f"with {cluster.group_key} (--group {cluster.group_id})"
        return "in its family"

    rows = [
        {
            "Campaign": cluster.campaign_id,
            "Score": cluster.score,
            "Size": cluster.size,
            "Verdict": [cluster.verdict, cluster.category],
            "Text and reasons": [
                cluster.sample_text,
                _ROLE_NOTES.get(cluster.role),
                f"{format_count(cluster.uncovered, 'comment')} not covered by a verdict"
                if cluster.is_partly_covered
                else None,
                cluster.reasons,
                f"+{related_count} more {describe_relation(cluster)}" if related_count else None,
            ],
        }
        for cluster, related_count in entries
    ]
    print_table(rows)


def print_run_summary(run: RunSummary) -> None:
    """Print the run's row counts by outcome, and its cluster counts."""
    row_counts = {
        "clustered": run.clustered,
        "alone": run.alone,
        **({"set aside": run.set_aside} if run.set_aside else {}),
        "blank": run.blank,
        "repeated": run.repeated,
        "rejected": run.rejected,
    }
    outcomes = ", ".join(f"{count:,} {outcome}" for outcome, count in row_counts.items())
    print(f"Run {run.run_id} for {run.day} ({run.status})")
    print(f"{format_count(run.records, 'row')}: {outcomes}")
    if run.rejected:
        print("Rejected rows are in the view rejected_rows.")
    if run.set_aside:
        print("A flood exceeded the comparison budget. To read it: microclust export set-aside")
    if run.bad_bytes:
        print(f"{run.bad_bytes:,} bytes were invalid in the dump's encoding, and became U+FFFD.")
    print(f"{format_count(run.clusters, 'cluster')}, {run.flagged:,} of them probably spam\n")
