"""`microclust explain`: whether two texts match and have the same role, and why."""

from collections.abc import Iterable
from typing import Annotated

import typer

from microclust.cli.formatting import print_field
from microclust.cli.options import add_settings_options
from microclust.settings import MatchSettings

commands = typer.Typer()


@commands.command(name="explain")
@add_settings_options(MatchSettings)
def explain_comparison(
    left: Annotated[str, typer.Argument(metavar="TEXT", help="The first comment, A.")],
    right: Annotated[str, typer.Argument(metavar="TEXT", help="The second comment, B.")],
    *,
    settings: MatchSettings,
) -> None:
    """Show each step of comparing two texts, and whether they have the same role."""
    import polars as pl

    from microclust.clustering.explanation import explain_match, explain_roles

    # An argument that is invalid in the locale's encoding has lone surrogates.
    texts = pl.Series([text.encode(errors="replace").decode() for text in (left, right)])
    match, roles = explain_match(texts, settings), explain_roles(texts, settings)
    print("Normalized")
    for label, text, count in zip("AB", match.normalized_texts, match.token_counts, strict=True):
        print_field(f"  {label}", f"{text or '(empty)'} (phonetic tokens: {count})")
    for overlap in match.overlaps:
        print(f"\n{overlap.measure.capitalize()}")
        print_field("  A", _format_shingles(overlap.left_shingles))
        print_field("  B", _format_shingles(overlap.right_shingles))
        print_field("  shared", _format_shingles(overlap.shared_shingles))
        fraction = f"{len(overlap.shared_shingles)}/{overlap.union_size}"
        print_field("  similarity", f"{fraction} = {overlap.similarity:.2f}")
    print("\nRole of each text alone")
    for label, role, payload in zip("AB", roles.roles, roles.payloads, strict=True):
        print_field(f"  {label}", f"{role} ({', '.join(payload)})" if payload else role)
    print(f"\n{'Match' if match.is_match else 'No match'}: {match.reason}.")
    print(f"{'Same role' if roles.has_same_role else 'Different roles'}: {roles.reason}.")


def _format_shingles(shingles: Iterable[str]) -> str:
    return " | ".join(shingles) or "(none)"
