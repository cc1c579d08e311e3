"""`microclust train`: imports a site's past moderation as examples for the classifier."""

from typing import TYPE_CHECKING, Annotated

import typer

from microclust.cli.formatting import print_table
from microclust.cli.options import DatabaseOption, QueryOption, add_settings_options
from microclust.errors import MicroclustError
from microclust.settings import TrainingSettings

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from microclust.classification.labelled_dump import LabelledDump

commands = typer.Typer()


@commands.command(name="train")
@add_settings_options(TrainingSettings)
def train_on_dump(
    dump: Annotated[
        str | None, typer.Argument(metavar="[DUMP]", help="Any dump that `run` reads.")
    ] = None,
    label_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column that says what is spam.")
    ] = None,
    spam_labels: Annotated[
        list[str] | None,
        typer.Option(
            "--spam-label",
            metavar="VALUE",
            help="A label that means spam; all others mean ok. Default: 1, true, yes or spam.",
        ),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Report the accuracy without importing.")
    ] = False,
    lists_imports: Annotated[bool, typer.Option("--list", help="List the imports.")] = False,
    withdrawn_id: Annotated[
        int | None, typer.Option("--withdraw", metavar="IMPORT_ID", help="Withdraw an import.")
    ] = None,
    query: QueryOption = None,
    database_url: DatabaseOption = None,
    *,
    settings: TrainingSettings,
) -> None:
    """Import labelled comments, which every later run trains its classifier on."""
    from microclust.classification.labelled_dump import read_labelled_dump
    from microclust.readers.dump import open_source
    from microclust.runs.training_imports import withdraw_import
    from microclust.store.database import connect_database

    if (dump is not None) + lists_imports + (withdrawn_id is not None) != 1:
        raise MicroclustError("Pass exactly one of DUMP, --list and --withdraw.")
    engine = connect_database(database_url)
    if withdrawn_id is not None:
        withdraw_import(engine, withdrawn_id)
        print(f"Withdrew import {withdrawn_id}. Later runs will not train on it.")
    elif dump is None:
        _print_imports(engine)
    elif not label_column:
        raise MicroclustError("Pass the name of the column with the labels in --label-column.")
    else:
        source = open_source(dump, query)
        labelled = read_labelled_dump(source, label_column, spam_labels or (), settings)
        _import_examples(engine, labelled, label_column, settings, dry_run)


def _import_examples(
    engine: Engine, dump: LabelledDump, label_column: str, settings: TrainingSettings, dry_run: bool
) -> None:
    from microclust.classification.cross_validation import FOLD_COUNT, cross_validate
    from microclust.runs.training_imports import import_examples, select_examples

    examples = select_examples(dump.comments)
    spam_count = int(examples["is_spam"].sum())
    print(f"{len(dump.comments):,} comments have a label, and {dump.unlabelled_count:,} have none.")
    print(f"Distinct texts to train on: {spam_count:,} spam, {len(examples) - spam_count:,} ok.")
    precision, recall = (
        "unknown" if value is None else f"{value:.2f}"
        for value in cross_validate(examples, settings)
    )
    print(f"Cross-validated in {FOLD_COUNT} folds: precision {precision}, recall {recall}.")
    if not dry_run:
        import_id = import_examples(engine, examples, dump.name, label_column)
        print(f"Stored as import {import_id}. To undo: microclust train --withdraw {import_id}")


def _print_imports(engine: Engine) -> None:
    from microclust.store.database import open_transaction
    from microclust.store.queries.classifiers import list_training_imports

    with open_transaction(engine) as connection:
        imports = list_training_imports(connection)
    if not imports:
        print("No imports. Start with `microclust train DUMP --label-column NAME`.")
    rows = [
        {
            "Import": entry.import_id,
            "Date": entry.imported_at.date(),
            "Status": "withdrawn" if entry.withdrawn_at else "active",
            "Spam": entry.spam_texts,
            "Ok": entry.ok_texts,
            "Dump": entry.dump,
        }
        for entry in imports
    ]
    print_table(rows)
