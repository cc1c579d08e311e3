"""The result type of `microclust doctor`, and the checks that do not need Airflow."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from microclust import __version__
from microclust.diagnostics.fingerprint import compute_fingerprint, hash_fingerprint
from microclust.diagnostics.machine_probe import MachineRequirements
from microclust.errors import MicroclustError
from microclust.paths import get_home_directory
from microclust.settings import load_site_defaults


class CheckResult(NamedTuple):
    subject: str
    detail: str
    ok: bool = True


def run_check(subject: str, check: Callable[[], str]) -> CheckResult:
    """Call `check`, which returns a detail on success and raises `MicroclustError` on failure."""
    try:
        return CheckResult(subject, check())
    except MicroclustError as error:
        return CheckResult(subject, str(error), ok=False)


def check_local_machine() -> Iterator[CheckResult]:
    fingerprint_hash = hash_fingerprint(compute_fingerprint())
    yield CheckResult("microclust", f"version {__version__}, fingerprint {fingerprint_hash}")
    yield run_check("settings", _check_site_defaults)
    yield run_check("home", _check_home_directory)


def _check_site_defaults() -> str:
    return f"{len(load_site_defaults())} set in {get_home_directory() / 'settings.toml'}"


def _check_home_directory() -> str:
    home_directory = str(get_home_directory())
    MachineRequirements.from_this_machine().verify_machine(home_directory)
    return home_directory
