"""The local backend, which runs jobs on the Airflow worker."""

import socket
from typing import TYPE_CHECKING

from airflow.sdk import Context

from microclust.diagnostics.machine_probe import MachineRequirements
from microclust.orchestration.backends.base import JobOperator, Machine

if TYPE_CHECKING:
    from microclust.stages.jobs import Job


class LocalMachine(Machine):
    @property
    def name(self) -> str:
        return socket.gethostname()

    def run_probe(self, requirements: MachineRequirements, work_url: str) -> None:
        requirements.verify_machine(work_url)


class LocalJobOperator(JobOperator[LocalMachine]):
    kind = "local"
    machine_class = LocalMachine

    def run_job(self, job: Job, machine: LocalMachine, context: Context) -> float:
        job.run()
        return 0.0
