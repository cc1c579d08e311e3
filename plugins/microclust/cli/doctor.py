"""`microclust doctor`: health checks."""

import os
from importlib.util import find_spec
from itertools import chain

import typer

commands = typer.Typer()


@commands.command(name="doctor")
def run_health_checks() -> None:
    """Check the settings, the database, the directories and every clustering machine.

    Run it where Airflow runs, with Airflow's environment. The exit code is 1 if a check fails.
    """
    from microclust.diagnostics.checks import check_local_machine

    results = check_local_machine()
    if find_spec("airflow"):
        # Airflow reads Variables and connections from its database only in a server process.
        os.environ["_AIRFLOW_PROCESS_CONTEXT"] = "server"
        os.environ["AIRFLOW__LOGGING__LOGGING_LEVEL"] = "CRITICAL"
        from microclust.orchestration.health_checks import check_airflow

        results = chain(results, check_airflow())

    all_passed = True
    for subject, detail, passed in results:
        status = typer.style("ok  ", "green") if passed else typer.style("FAIL", "red", bold=True)
        typer.echo(f"{status}  {subject}: {detail}")
        all_passed &= passed
    raise typer.Exit(0 if all_passed else 1)
