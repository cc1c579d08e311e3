"""The backend registry, and the parser of the Variable `microclust_machines`."""

import json
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from microclust.diagnostics.machine_probe import MachineRequirements
from microclust.errors import MicroclustError, RetryableError
from microclust.orchestration.backends.base import (
    MACHINES_VARIABLE,
    MAX_SHARDS,
    JobOperator,
    Machine,
)
from microclust.orchestration.backends.local import LocalJobOperator
from microclust.orchestration.secret_lookup import find_variable

DEFAULT_MACHINES_JSON = '[{"kind": "local"}]'
MAX_CONCURRENT_PROBES = 32

type OperatorClass = type[JobOperator[Any]]


def _import_ssh_operator() -> OperatorClass:
    from microclust.orchestration.backends.ssh import SSHJobOperator

    return SSHJobOperator


def _import_kubernetes_operator() -> OperatorClass:
    from microclust.orchestration.backends.kubernetes import PodJobOperator

    return PodJobOperator


# The providers are optional and slow to import, so each is loaded only if its kind is listed.
BACKENDS: dict[str, Callable[[], OperatorClass]] = {
    "local": lambda: LocalJobOperator,
    "ssh": _import_ssh_operator,
    "kubernetes": _import_kubernetes_operator,
}


def parse_machine(entry: object) -> Machine:
    if not isinstance(entry, dict):
        raise MicroclustError('An entry must be an object, such as {"kind": "local"}.')
    machine_class: type[Machine] = _load_backend(entry.get("kind")).machine_class
    return machine_class.validate_values(**entry)


def parse_machines(text: str) -> list[Machine]:
    """Validate `text`, the JSON value of the Variable."""
    try:
        entries = json.loads(text)
    except ValueError as error:
        raise MicroclustError(f"The Variable {MACHINES_VARIABLE} is not JSON: {error}") from None
    if not isinstance(entries, list) or not entries:
        raise MicroclustError(
            f"The Variable {MACHINES_VARIABLE} must be a list, such as {DEFAULT_MACHINES_JSON}."
        )

    machines: list[Machine] = []
    for entry_number, entry in enumerate(entries, 1):
        with _prefix_entry_errors(entry_number, entry):
            machines.append(parse_machine(entry))
            if machines[-1].kind != machines[0].kind:
                raise MicroclustError(f"A run uses one kind, and entry 1 is {machines[0].kind}.")
            if sum(machine.count for machine in machines) > MAX_SHARDS:
                raise MicroclustError(f"A run uses at most {MAX_SHARDS} machines.")
    return machines


def load_machines() -> list[Machine]:
    """Return the Variable's machines, after verifying the connections that they name."""
    machines = _read_machines_variable()
    for entry_number, machine in enumerate(machines, 1):
        entry = machine.model_dump(mode="json", exclude_unset=True)
        with _prefix_entry_errors(entry_number, entry):
            machine.verify_connection()
    return machines


def get_operator_class() -> OperatorClass:
    """Return the operator for the Variable's kind of machine. Called during DAG parsing."""
    try:
        return _load_backend(_read_machines_variable()[0].kind)
    except MicroclustError:
        # The DAG must still load, so that its `check` task fails and triggers an alert.
        return LocalJobOperator


def probe_machines(
    machines: list[Machine], requirements: MachineRequirements, work_url: str
) -> list[str | None]:
    """Probe `machines` concurrently. Return each one's error message, or None if it passed."""

    def probe_machine(machine: Machine) -> str | None:
        try:
            machine.run_probe(requirements, work_url)
        except MicroclustError as error:
            return str(error)
        return None

    with ThreadPoolExecutor(MAX_CONCURRENT_PROBES) as pool:
        return list(pool.map(probe_machine, machines))


def _read_machines_variable() -> list[Machine]:
    text = find_variable(MACHINES_VARIABLE)
    return parse_machines(DEFAULT_MACHINES_JSON if text is None else text)


def _load_backend(kind: object) -> OperatorClass:
    if not isinstance(kind, str) or kind not in BACKENDS:
        raise MicroclustError(f'"kind" must be one of {", ".join(BACKENDS)}.')
    try:
        return BACKENDS[kind]()
    except ModuleNotFoundError as error:
        raise MicroclustError(
            f"{error}. Install microclust's `airflow` and `kubernetes` extras where Airflow runs."
        ) from None


@contextmanager
def _prefix_entry_errors(entry_number: int, entry: object) -> Iterator[None]:
    try:
        yield
    except RetryableError:
        raise
    except MicroclustError as error:
        entry_json = json.dumps(entry, ensure_ascii=False)
        raise MicroclustError(
            f"Entry {entry_number} of {MACHINES_VARIABLE}, {entry_json}: {error}"
        ) from None
