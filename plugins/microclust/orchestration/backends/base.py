"""The interface of a backend: a `Machine` subclass and a `JobOperator` subclass."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar, TypedDict

from airflow.sdk import BaseOperator, Context
from pydantic import Field

from microclust.diagnostics.machine_probe import MachineRequirements
from microclust.errors import MicroclustError
from microclust.settings import BaseSettingsModel

if TYPE_CHECKING:
    from microclust.stages.jobs import Job
    from microclust.stages.workspace import Workspace

MACHINES_VARIABLE = "microclust_machines"
MACHINES_FILE = "machines.json"
"""The work file that lists each shard's machine entry."""
MAX_SHARDS = 1024  # Airflow's default `max_map_length`.


class MachineUnreachableError(MicroclustError):
    """A job could not start on a machine, so it can fail over immediately."""


class ShardReference(TypedDict):
    """Identifies one shard of a run in XCom."""

    workspace_url: str
    shard_index: int


class Machine(BaseSettingsModel):
    """One entry of the Variable `microclust_machines`."""

    kind: str
    count: int = Field(default=1, ge=1, le=MAX_SHARDS)
    """The number of shards assigned to this entry. Each runs in a separate task."""

    @property
    @abstractmethod
    def name(self) -> str:
        """The machine's name in logs and in `run_timings`."""

    @abstractmethod
    def run_probe(self, requirements: MachineRequirements, work_url: str) -> None:
        """Raise `MicroclustError` unless the machine is reachable and meets `requirements`."""

    def verify_connection(self) -> None:
        """Raise `MicroclustError` if the entry's Airflow connection is missing or invalid."""

    def release_run_resources(self, workspace: Workspace) -> None:
        """Delete the files or pods that a finished run left on the machine."""


class JobOperator[M: Machine](BaseOperator):
    """Runs one job with failover, verifies its outputs and records its timing."""

    kind: ClassVar[str]
    machine_class: type[M]

    def __init__(self, *, stage: str, shard: ShardReference, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.stage = stage
        self.shard = shard

    @abstractmethod
    def run_job(self, job: Job, machine: M, context: Context) -> float:
        """Run `job` on `machine`, leaving its outputs in `job.workspace`.

        Return the seconds spent transferring files. Raise `MachineUnreachableError` if the job
        could not start; any other error fails this try of the task.
        """

    def execute(self, context: Context) -> None:
        from microclust.stages.jobs import Job
        from microclust.stages.timings import update_timing
        from microclust.stages.workspace import Workspace

        workspace = Workspace(self.shard["workspace_url"])
        job = Job(workspace, self.stage, self.shard["shard_index"])
        if job.is_complete():
            self.log.info("Shard %d is already complete.", job.shard_index)
            return

        machines = self._read_machines(workspace)
        machine, transfer_seconds = self._run_with_failover(job, machines, context)
        if not job.is_complete():
            raise MicroclustError(
                f"The output of {machine.name} is missing, corrupt or from another run, "
                "and will not be merged. The task's retry reruns the job."
            )
        assigned_machine = machines[job.shard_index]
        is_failover = machine != assigned_machine
        update_timing(
            workspace,
            job.stage,
            job.shard_index,
            machine=machine.name,
            transfer_seconds=transfer_seconds,
            note=f"Failed over from {assigned_machine.name}." if is_failover else None,
        )

    def _read_machines(self, workspace: Workspace) -> list[M]:
        entries = workspace.read_json(MACHINES_FILE)
        if (kind := entries[0]["kind"]) != self.kind:
            raise MicroclustError(
                f"This run started on {kind} machines, but {MACHINES_VARIABLE} no longer lists "
                "that kind. Clear the whole run to restart it."
            )
        return [self.machine_class.validate_values(**entry) for entry in entries]

    def _run_with_failover(self, job: Job, machines: list[M], context: Context) -> tuple[M, float]:
        """Run `job` on the first reachable machine. Return it and the transfer seconds."""
        error_messages = []
        for machine in get_failover_order(machines, job.shard_index, context["ti"].try_number):
            self.log.info("Running %s, shard %d, on %s.", job.stage, job.shard_index, machine.name)
            try:
                return machine, self.run_job(job, machine, context)
            except MachineUnreachableError as error:
                error_messages.append(f"{machine.name}: {error}")
                self.log.warning("%s", error_messages[-1])
        raise make_no_machine_error(error_messages)


def make_no_machine_error(error_messages: list[str]) -> MicroclustError:
    return MicroclustError("\n".join(["No machine is available.", *error_messages]))


def get_failover_order[M: Machine](machines: list[M], shard_index: int, try_number: int) -> list[M]:
    """Return the distinct machines, starting at the shard's and rotated once per retry."""
    distinct_machines = deduplicate_machines(machines[shard_index:] + machines[:shard_index])
    offset = (try_number - 1) % len(distinct_machines)
    return distinct_machines[offset:] + distinct_machines[:offset]


def deduplicate_machines[M: Machine](machines: Iterable[M]) -> list[M]:
    return list({machine.model_dump_json(): machine for machine in machines}.values())
