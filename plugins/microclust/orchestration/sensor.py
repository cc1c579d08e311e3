"""Waits, without occupying a worker slot, until a run's dump is complete."""

import time
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from zoneinfo import ZoneInfo

from airflow.sdk import BaseSensorOperator, Context
from airflow.sdk.exceptions import AirflowSensorTimeout
from airflow.sdk.types import DagRunProtocol
from xxhash import xxh3_64_hexdigest

from microclust.errors import MicroclustError
from microclust.orchestration.events import get_triggering_run
from microclust.orchestration.params import SCHEDULED_RUN_TYPES, resolve_run_settings
from microclust.orchestration.sources import CONNECTION_SCHEME
from microclust.orchestration.task_errors import fail_without_retry
from microclust.orchestration.variables import AirflowVariables
from microclust.readers.file_listing import InputFile, list_files
from microclust.settings import DailyRunSettings

LOCATION_HINT = "Check the Variables microclust_dump_folder and microclust_dump_pattern."


class DumpSensor(BaseSensorOperator):
    """Validates the run's Params against `model`, waits for its dump, and returns its URL."""

    def __init__(self, *, model: type[DailyRunSettings], **kwargs: Any) -> None:
        super().__init__(mode="reschedule", **kwargs)
        self.model = model

    def execute(self, context: Context) -> str:
        with fail_without_retry():
            self.variables = AirflowVariables.load_values()
            self.dump_url, self.marker_url = self._resolve_urls(context)
        if self.dump_url.startswith(CONNECTION_SCHEME):
            return self.dump_url

        self.timeout = self.variables.wait_minutes * 60
        self.poke_interval = min(max(self.timeout / 30, 1), 60)
        try:
            super().execute(context)
        except AirflowSensorTimeout:
            raise AirflowSensorTimeout(
                f"After {self.variables.wait_minutes:g} minutes there is no complete dump at "
                f"{self.dump_url}. Clear this task once there is. {LOCATION_HINT}"
            ) from None
        return self.dump_url

    def poke(self, context: Context) -> bool:
        if self.marker_url and not list_files(self.marker_url):
            self.log.info("Waiting for the marker %s", self.marker_url)
            return False
        if not list_files(self.dump_url):
            self.log.info("Waiting for a dump at %s", self.dump_url)
            return False
        files = list_files(self.dump_url, only_data=False)
        if unfinished_names := [file.name for file in files if file.is_unfinished]:
            self.log.info("Waiting for %s to be renamed or removed", ", ".join(unfinished_names))
            return False
        # Include hidden files, because rsync writes to one, but exclude empty markers.
        files = [file for file in files if file.is_data or file.size]
        # The run that triggered this one has already read these files.
        quiet_seconds = 0 if get_triggering_run(context) else self.variables.quiet_seconds
        remaining_seconds = quiet_seconds - _measure_unchanged_seconds(files, context)
        if remaining_seconds > 0:
            self.log.info("Checking again in %.0f s that the dump is unchanged", remaining_seconds)
            self.poke_interval = remaining_seconds
            # A dump that arrives just before the timeout still gets its quiet period.
            self.timeout = self.variables.wait_minutes * 60 + 2 * quiet_seconds
        return remaining_seconds <= 0

    def _resolve_urls(self, context: Context) -> tuple[str, str | None]:
        """Return the URL of the dump, and that of its marker file if one is required."""
        params = {**context["params"], **(context["dag_run"].conf or {})}
        requested_dump = params.pop("dump", None)
        # Airflow does not reject a misspelled Param.
        self.model.load_with_defaults(**params)

        directory = self.variables.dump_folder.rstrip("/")
        if requested_dump:
            return _require_dump(resolve_dump_url(directory, requested_dump)), None
        triggering_dump = get_triggering_run(context).get("dump", "")
        if triggering_dump.startswith(CONNECTION_SCHEME) or (
            self.variables.source_connection and not triggering_dump
        ):
            return self._get_connection_url(triggering_dump), None
        if triggering_dump:
            dump_url = resolve_dump_url(directory, triggering_dump, trust_symlinks=True)
            return _require_dump(dump_url), None

        settings = resolve_run_settings(self.model, context, {})
        day = settings.get_day()
        dump_url = f"{directory}/{day:{self.variables.dump_pattern}}"
        if not _can_dump_arrive_late(context["dag_run"], settings):
            _require_dump(dump_url)
        marker_pattern = self.variables.dump_marker
        return dump_url, marker_pattern and f"{directory}/{day:{marker_pattern}}"

    def _get_connection_url(self, triggering_dump: str) -> str:
        """Only the Variable selects the connection, since users can create asset events."""
        url = f"{CONNECTION_SCHEME}{self.variables.source_connection}"
        if triggering_dump and triggering_dump != url:
            raise MicroclustError(
                f"The triggering run read {triggering_dump}, which is not the connection in the "
                "Variable microclust_source_connection."
            )
        return url


def resolve_dump_url(directory: str, dump: str, trust_symlinks: bool = False) -> str:
    """Return the URL of the user-supplied `dump`, which must be inside `directory`."""
    name = dump.removeprefix(f"{directory}/")
    url = f"{directory}/{name}"
    is_outside = (
        name.startswith("/")
        or any(token in name for token in ("://", "::", "\0"))  # fsspec chains URLs with "::".
        or ".." in unquote(name).split("/")
        or (not trust_symlinks and _has_external_symlink(directory, url))
    )
    if is_outside:
        raise MicroclustError(
            f"The dump {dump!r} is not inside the dump directory, {directory}. "
            "Move it there, or change the Variable microclust_dump_folder."
        )
    return url


def _has_external_symlink(directory: str, url: str) -> bool:
    if "://" in (directory := directory.removeprefix("file://")):
        return False
    root = Path(f"{directory}/").expanduser().resolve()
    return not all(Path(file.path).resolve().is_relative_to(root) for file in list_files(url))


def _can_dump_arrive_late(dag_run: DagRunProtocol, settings: DailyRunSettings) -> bool:
    """Return whether the run is scheduled, or was triggered for yesterday or today."""
    if dag_run.run_type in SCHEDULED_RUN_TYPES:
        return dag_run.run_type == "scheduled"
    trigger_day = dag_run.run_after.astimezone(ZoneInfo(settings.timezone)).date()
    return trigger_day - settings.get_day() <= timedelta(days=1)


def _require_dump(url: str) -> str:
    """Return `url`, or fail without waiting if it has no files."""
    if not list_files(url):
        raise MicroclustError(f"There is no dump at {url}. {LOCATION_HINT}")
    return url


def _measure_unchanged_seconds(files: list[InputFile], context: Context) -> float:
    """Return the time since this task first observed the listing `files`.

    Modification times cannot tell: `cp -p` and S3's multipart uploads backdate them.
    """
    state_store, now = context["task_state_store"], time.time()
    listing_hash = xxh3_64_hexdigest(repr(files).encode())
    observation: Any = state_store.get("observation")
    if not observation or observation["listing_hash"] != listing_hash:
        observation = {"listing_hash": listing_hash, "time": now}
        state_store.set("observation", observation)
    return now - float(observation["time"])
