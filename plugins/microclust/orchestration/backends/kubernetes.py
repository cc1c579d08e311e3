"""The Kubernetes backend. Pods access the run's workspace directly, on a volume or in S3."""

import math
import os
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from airflow.providers.cncf.kubernetes.operators.pod import KubernetesPodOperator
from airflow.providers.cncf.kubernetes.pod_generator import PodGenerator
from airflow.providers.cncf.kubernetes.utils.pod_manager import PodManager
from airflow.sdk import Context
from airflow.settings import pod_mutation_hook
from fsspec.implementations.local import LocalFileSystem
from kubernetes.client import V1Pod
from kubernetes.utils import parse_quantity
from pydantic import Field, ValidationError, field_validator

from microclust.diagnostics.machine_probe import MachineRequirements
from microclust.errors import MicroclustError
from microclust.orchestration.backends.base import JobOperator, Machine, MachineUnreachableError
from microclust.orchestration.backends.pod_client import PodClient

if TYPE_CHECKING:
    from microclust.stages.jobs import Job
    from microclust.stages.workspace import Workspace

IMAGE_USER_ID = 50000  # The user of include/Dockerfile and of the official Airflow image.
TERMINATION_TIMEOUT_SECONDS = 120
"""For a probe to finish, or for a job's pod to report its exit after its log has closed."""
JOB_LABEL = "microclust/job"
PROBE_LABELS = {JOB_LABEL: "check"}
CONTAINER_NAME = KubernetesPodOperator.BASE_CONTAINER_NAME
TERMINATION_MESSAGE_POLICY = "FallbackToLogsOnError"
RESOURCE_NAME_PATTERN = r"^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
MIN_MEMORY_BYTES = 2**20

type Labels = dict[str, str]


class KubernetesMachine(Machine):
    image: str = Field(pattern=r"^\S+$")
    conn_id: str = "kubernetes_default"
    namespace: str = Field(default="microclust", pattern=RESOURCE_NAME_PATTERN, max_length=63)
    cpu: float | str = 1
    memory: str = "4Gi"
    volume_claim: str | None = Field(default=None, pattern=RESOURCE_NAME_PATTERN)
    """The claim whose root directory Airflow's workers mount at `work_url`."""
    secret: str | None = Field(default=None, pattern=RESOURCE_NAME_PATTERN)
    """A Secret whose keys become the pod's environment, such as the S3 endpoint and keys."""
    user: int = Field(default_factory=lambda: os.geteuid() or IMAGE_USER_ID, ge=1)
    start_timeout: float = Field(default=300, gt=0)
    pod_template: dict[str, Any] = Field(default_factory=dict)
    """A partial pod manifest that overrides the generated one."""

    @field_validator("cpu", "memory")
    @classmethod
    def _validate_quantity(cls, quantity: float | str) -> float | str:
        with suppress(ValueError, ArithmeticError):
            if 0 < parse_quantity(quantity) < math.inf:  # type: ignore[no-untyped-call]
                return quantity
        raise ValueError('expected a quantity such as 2, "500m" or "4Gi"')

    @field_validator("memory")
    @classmethod
    def _validate_memory_unit(cls, quantity: str) -> str:
        if parse_quantity(quantity) < MIN_MEMORY_BYTES:  # type: ignore[no-untyped-call]
            raise ValueError('expected a unit, as in "4Gi"; a lowercase "m" means millibytes')
        return quantity

    @field_validator("pod_template")
    @classmethod
    def _validate_pod_template(cls, template: dict[str, Any]) -> dict[str, Any]:
        if isinstance(spec := template.get("spec"), dict):
            template = template | {"spec": {"containers": []} | spec}
        try:
            pod = V1Pod.model_validate(template)
        except ValidationError as error:
            detail = error.errors()[0]
            raise ValueError(f"{'.'.join(map(str, detail['loc']))}: {detail['msg']}") from None
        if pod.spec and pod.spec.containers and pod.spec.containers[0].name != CONTAINER_NAME:
            raise ValueError(f'the first container runs the job; name it "{CONTAINER_NAME}"')
        return template

    @property
    def name(self) -> str:
        return f"{self.conn_id}/{self.namespace}"

    def create_client(self) -> PodClient:
        return PodClient(self.conn_id, self.namespace)

    def verify_connection(self) -> None:
        self.create_client()

    def run_probe(self, requirements: MachineRequirements, work_url: str) -> None:
        from microclust.diagnostics import storage_probe  # Imports Polars.

        client = self.create_client()
        max_lifetime = timedelta(seconds=self.start_timeout + TERMINATION_TIMEOUT_SECONDS)
        # A killed `check` task leaves an orphaned probe pod.
        client.delete_pods(PROBE_LABELS, created_before=datetime.now(UTC) - max_lifetime)

        workspace = storage_probe.write_probe_request(work_url)
        labels = PROBE_LABELS | _get_run_labels(workspace)
        try:
            arguments = storage_probe.build_probe_arguments(requirements, workspace)
            pod = self.build_pod(arguments, workspace, labels, max_lifetime)
            pod_mutation_hook(pod)  # type: ignore[no-untyped-call]
            self.chown_work_files(workspace, [storage_probe.REQUEST_FILE])
            pod_name = client.create_pod(pod).metadata.name
            client.wait_for_start(pod_name, self.start_timeout)
            client.wait_for_success(pod_name, TERMINATION_TIMEOUT_SECONDS)
            if not workspace.has_file(storage_probe.RESPONSE_FILE):
                raise MicroclustError(storage_probe.NOT_SHARED_MESSAGE)
        finally:
            workspace.delete_directory()
            client.delete_pods(labels)

    def release_run_resources(self, workspace: Workspace) -> None:
        self.create_client().delete_pods(_get_run_labels(workspace))

    def chown_work_files(self, workspace: Workspace, names: list[str]) -> None:
        """If Airflow runs as root, make the pod's user the owner of the private workspace."""
        if _is_local(workspace) and os.geteuid() == 0:
            # If the volume forbids this, or a file is missing, the pod reports the failure.
            with suppress(OSError):
                for path in [workspace.root, *map(workspace.get_path, names)]:
                    os.lchown(path, self.user, -1)

    def build_pod(
        self,
        arguments: list[str],
        workspace: Workspace,
        labels: Labels,
        max_lifetime: timedelta | None,
    ) -> V1Pod:
        """Return a pod that runs Python with `arguments` under the `restricted` standard."""
        volumes, mounts = self._build_volumes(workspace)
        spec = {
            "containers": [self._build_container(arguments, mounts)],
            "volumes": volumes,
            "restartPolicy": "Never",
            "automountServiceAccountToken": False,
            "enableServiceLinks": False,
            # Files are written atomically, so a job needs no time to shut down.
            "terminationGracePeriodSeconds": 1,
            # Kubernetes enforces this even if the Airflow worker dies.
            "activeDeadlineSeconds": max_lifetime and math.ceil(max_lifetime.total_seconds()),
        }
        job_name = labels[JOB_LABEL].replace(".", "-").replace("_", "-")
        metadata = {"name": f"microclust-{job_name}-{uuid4().hex[:8]}", "labels": labels}
        pod = V1Pod.model_validate({"metadata": metadata, "spec": spec})
        return PodGenerator.reconcile_pods(pod, V1Pod.model_validate(self.pod_template))

    def _build_volumes(
        self, workspace: Workspace
    ) -> tuple[list[dict[str, Any]], list[dict[str, str]]]:
        """Return the pod's volumes and its container's mounts."""
        volumes: list[dict[str, Any]] = [{"name": "scratch", "emptyDir": {}}]
        mounts = [{"name": "scratch", "mountPath": "/scratch"}]
        root = Path(workspace.root)
        if _is_local(workspace) and self.volume_claim:
            claim = {"claimName": self.volume_claim}
            volumes.append({"name": "work", "persistentVolumeClaim": claim})
            # `subPath` hides the workspaces of other runs.
            mounts.append({"name": "work", "mountPath": workspace.root, "subPath": root.name})
        elif _is_local(workspace) and not self.pod_template.get("spec", {}).get("volumes"):
            raise MachineUnreachableError(
                f'Pods cannot access {root.parent}. Set the entry\'s "volume_claim" to the claim '
                "that Airflow mounts there, or set microclust_work_url to S3."
            )
        return volumes, mounts

    def _build_container(
        self, arguments: list[str], mounts: list[dict[str, str]]
    ) -> dict[str, Any]:
        # By default, each library starts a thread for every core of the node.
        thread_count = str(math.ceil(parse_quantity(self.cpu)))  # type: ignore[no-untyped-call]
        environment = dict.fromkeys(["PYTHON_CPU_COUNT", "POLARS_MAX_THREADS"], thread_count)
        environment |= dict.fromkeys(["HOME", "TMPDIR"], "/scratch")
        return {
            "name": CONTAINER_NAME,
            "image": self.image,
            "command": ["python"],
            # Kubernetes expands $(NAME) in arguments, and $$ escapes the dollar sign.
            "args": [argument.replace("$", "$$") for argument in arguments],
            "env": [{"name": name, "value": value} for name, value in environment.items()],
            "envFrom": [{"secretRef": {"name": self.secret}}] if self.secret else [],
            "resources": {
                "requests": {"cpu": str(self.cpu), "memory": self.memory},
                "limits": {"memory": self.memory},
            },
            "securityContext": {
                "runAsNonRoot": True,
                "runAsUser": self.user,
                "runAsGroup": self.user,
                "allowPrivilegeEscalation": False,
                "readOnlyRootFilesystem": True,
                "capabilities": {"drop": ["ALL"]},
                "seccompProfile": {"type": "RuntimeDefault"},
            },
            "volumeMounts": mounts,
            "terminationMessagePolicy": TERMINATION_MESSAGE_POLICY,
        }


class PodJobOperator(JobOperator[KubernetesMachine], KubernetesPodOperator):
    """Uses the provider for the pod's labels and log, and `PodClient` for its life cycle."""

    kind = "kubernetes"
    machine_class = KubernetesMachine
    template_fields = ()
    _launched_pod: tuple[PodClient, Labels] | None = None

    def run_job(self, job: Job, machine: KubernetesMachine, context: Context) -> float:
        workspace = job.workspace
        labels = _get_run_labels(workspace) | {JOB_LABEL: f"{job.stage}-{job.shard_index}"}
        arguments = ["-m", "microclust.stages", job.stage, workspace.url, str(job.shard_index)]
        self.full_pod_spec = machine.build_pod(arguments, workspace, labels, self.execution_timeout)
        machine.chown_work_files(workspace, job.list_input_files())

        client = machine.create_client()
        client.delete_pods(labels)  # An earlier try leaves its pod if its Airflow worker dies.
        self._launched_pod = client, labels
        try:
            pod = self._start_pod(client, machine.start_timeout, context)
            self._wait_for_pod(client, pod)
        finally:
            self._delete_launched_pod()
        return 0.0

    def on_kill(self) -> None:
        self._killed = True
        self._delete_launched_pod()

    def _start_pod(self, client: PodClient, timeout_seconds: float, context: Context) -> Any:
        self.hook, self.client, self.pod_manager = client.hook, client.api, PodManager(client.api)
        self.kubernetes_conn_id, self.namespace = client.conn_id, client.namespace
        self.random_name_suffix = self.do_xcom_push = self.container_name_log_prefix_enabled = False
        # The operator's default would override the policy in `full_pod_spec`.
        self.termination_message_policy = TERMINATION_MESSAGE_POLICY
        self._raise_if_killed()
        pod = client.create_pod(self.build_pod_request_obj(context))
        self._raise_if_killed()
        client.wait_for_start(pod.metadata.name, timeout_seconds)
        return pod

    def _wait_for_pod(self, client: PodClient, pod: Any) -> None:
        """Stream the log until the pod exits. A started job does not fail over within a try."""
        try:
            with client.translate_api_errors():
                self.await_pod_completion(pod)
            client.wait_for_success(pod.metadata.name, TERMINATION_TIMEOUT_SECONDS)
        except MachineUnreachableError as error:
            raise MicroclustError(f"The pod {pod.metadata.name} was lost. {error}") from None

    def _delete_launched_pod(self) -> None:
        if self._launched_pod:
            client, labels = self._launched_pod
            with suppress(MachineUnreachableError):  # The `clean_up` task retries the deletion.
                client.delete_pods(labels)

    def _raise_if_killed(self) -> None:
        # The task keeps running after `on_kill`, and must not fail over to the next machine.
        if self._killed:
            raise MicroclustError("The task was cancelled.")


def _get_run_labels(workspace: Workspace) -> Labels:
    return {"microclust/run": PurePosixPath(workspace.root).name}


def _is_local(workspace: Workspace) -> bool:
    return isinstance(workspace.filesystem, LocalFileSystem)
