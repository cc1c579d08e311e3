"""The checks of `microclust doctor` that need Airflow."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from uuid import uuid4

from airflow.configuration import AIRFLOW_HOME
from airflow.utils.db import check_migrations
from sqlalchemy.exc import SQLAlchemyError

from microclust.database_drivers import format_database_url
from microclust.delivery.settings import DestinationSettings
from microclust.diagnostics.checks import CheckResult, run_check
from microclust.diagnostics.machine_probe import MachineRequirements
from microclust.errors import MicroclustError
from microclust.orchestration.backends import load_machines, probe_machines
from microclust.orchestration.database import get_engine
from microclust.orchestration.destinations import (
    create_destination,
    format_variable_error,
    load_destinations,
)
from microclust.orchestration.sources import CONNECTION_SCHEME, open_sql_source
from microclust.orchestration.variables import AirflowVariables
from microclust.readers.file_listing import connect_file_system
from microclust.settings import Settings
from microclust.stages.workspace import Workspace


def check_airflow() -> Iterator[CheckResult]:
    # Without its metadata database, Airflow reports every Variable as unset, which would pass.
    metadata_result = run_check("airflow", _check_metadata_database)
    yield metadata_result
    if not metadata_result.ok:
        return
    yield run_check("database", lambda: format_database_url(get_engine().url))
    try:
        variables = AirflowVariables.load_values()
        machines = load_machines()
        destinations = load_destinations()
    except MicroclustError as error:
        yield CheckResult("variables", str(error), ok=False)
        return
    if connection_id := variables.source_connection:
        yield run_check("source query", lambda: _check_source_query(connection_id))
    else:
        yield run_check("dump directory", lambda: _check_dump_directory(variables.dump_folder))
    yield run_check("work files", lambda: _check_work_url(variables.work_url))
    for name, message in destinations.errors.items():
        yield CheckResult(f"destination {name}", format_variable_error(message), ok=False)
    for name, settings in destinations.settings.items():
        yield run_check(f"destination {name}", partial(_check_destination, settings))
    requirements = MachineRequirements.from_this_machine()
    error_messages = probe_machines(machines, requirements, variables.work_url)
    for machine, error_message in zip(machines, error_messages, strict=True):
        subject = f"{machine.kind} machine {machine.name}"
        yield CheckResult(subject, error_message or "ready", ok=not error_message)


def _check_metadata_database() -> str:
    try:
        check_migrations(timeout=1)  # type: ignore[no-untyped-call]
    except SQLAlchemyError, TimeoutError:
        raise MicroclustError(
            f"The metadata database of the Airflow in {AIRFLOW_HOME} is not ready. "
            "Set AIRFLOW_HOME as for the scheduler, or run `airflow db migrate`."
        ) from None
    return AIRFLOW_HOME


def _check_dump_directory(url: str) -> str:
    with _translate_storage_errors("microclust_dump_folder"):
        filesystem, path = connect_file_system(url)
        if not filesystem.isdir(path):
            raise FileNotFoundError(f"{url} is not a directory")
    return url


def _check_source_query(connection_id: str) -> str:
    """Start the query for yesterday, which validates its columns."""
    source = open_sql_source(CONNECTION_SCHEME + connection_id, query=None)
    settings = Settings.load_with_defaults().fill_default_day()
    with closing(source.iter_streams(settings)) as streams:
        next(streams)
    return source.name


def _check_destination(settings: DestinationSettings) -> str:
    with closing(create_destination(settings)) as destination:
        destination.check_access()
    return "ready, but dry_run is set" if settings.dry_run else "ready"


def _check_work_url(url: str) -> str:
    with _translate_storage_errors("microclust_work_url"):
        workspace = Workspace(f"{url.rstrip('/')}/doctor-{uuid4().hex}")
        workspace.write_json("probe.json", None)
        workspace.delete_directory()
    return url


@contextmanager
def _translate_storage_errors(variable_name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Each fsspec implementation raises its own exception types.
        raise MicroclustError(f"{error}. Fix the storage, or change {variable_name}.") from None
