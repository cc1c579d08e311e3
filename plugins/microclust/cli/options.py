"""Options that several commands share, and options generated from the settings models."""

import inspect
from collections.abc import Callable
from datetime import date, datetime
from functools import wraps
from typing import Annotated, Any, get_origin

import typer
from pydantic.fields import FieldInfo

from microclust.settings import BaseSettingsModel, get_value_type

type Command = Callable[..., None]

DEFAULT_LIMIT = 20
MAX_ID = 2**63 - 1

# The model parses these types, because its errors name the valid range and Typer's do not.
_METAVARS_BY_TYPE = {date: "DATE", float: "NUMBER", int: "INTEGER"}

DumpArgument = Annotated[
    str,
    typer.Argument(
        metavar="DUMP",
        help="A file, a directory, a glob pattern, an fsspec URL, - for standard input, "
        "or the URL of the database for --query.",
    ),
]
QueryOption = Annotated[
    str | None,
    typer.Option(
        "--query",
        metavar="SQL",
        help="A SELECT that returns the comments. :start and :end are bound to the day.",
    ),
]
DatabaseOption = Annotated[
    str | None,
    typer.Option(
        "--db",
        metavar="URL",
        envvar="MICROCLUST_DB",
        help="A SQLAlchemy URL. Default: microclust.db in $MICROCLUST_HOME.",
    ),
]
MachineCountOption = Annotated[
    int,
    typer.Option("--machines", min=1, max=1024, help="Partition the work into this many shards."),
]
LimitOption = Annotated[
    int, typer.Option("--limit", "-n", min=1, max=10**6, help="The maximum number of rows.")
]


def create_date_option(help_text: str, *names: str) -> Any:
    """Create an option for a parameter of type `date | None`, which Typer lacks."""
    return typer.Option(
        *names,
        parser=lambda text: datetime.strptime(text, "%Y-%m-%d").date(),
        metavar="DATE",
        help=help_text,
    )


def add_settings_options(model: type[BaseSettingsModel]) -> Callable[[Command], Command]:
    """Add an option for each field of `model` to a command, and pass the values as `settings`."""

    def decorate_command(command: Command) -> Command:
        @wraps(command)
        def invoke_command(**options: Any) -> None:
            overrides = {name: options.pop(name) for name in model.model_fields}
            command(**options, settings=model.load_with_defaults(**overrides))

        declared_parameters = inspect.signature(command).parameters.values()
        parameters = [
            *(parameter for parameter in declared_parameters if parameter.name != "settings"),
            *(_create_parameter(name, field) for name, field in model.model_fields.items()),
        ]
        invoke_command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        invoke_command.__annotations__ = {
            parameter.name: parameter.annotation for parameter in parameters
        }
        return invoke_command

    return decorate_command


def _create_parameter(name: str, field: FieldInfo) -> inspect.Parameter:
    value_type: Any = field.annotation
    metavar = _METAVARS_BY_TYPE.get(get_value_type(field))
    if get_origin(value_type) is tuple:
        value_type = list[str]
    elif metavar:
        value_type = str
    show_default = False if field.default in (None, ()) else str(field.default)
    option = typer.Option(help=field.description, show_default=show_default, metavar=metavar)
    # The default is None, so that `settings.toml` applies unless the option is passed.
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=None,
        annotation=Annotated[value_type | None, option],
    )
