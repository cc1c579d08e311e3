"""Creates, polls and deletes the pods of one namespace, and translates Kubernetes errors."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from http import HTTPStatus
from threading import Lock
from typing import Any

from airflow.providers.cncf.kubernetes.hooks.kubernetes import KubernetesHook
from airflow.providers.cncf.kubernetes.kubernetes_helper_functions import generic_api_retry
from airflow.providers.cncf.kubernetes.utils.pod_manager import detect_pod_terminate_early_issues
from airflow.sdk.exceptions import AirflowException, AirflowNotFoundException
from kubernetes.client import ApiException, V1Pod, V1Status
from kubernetes.config import ConfigException
from urllib3.exceptions import HTTPError
from yaml import YAMLError

from microclust.errors import MicroclustError
from microclust.orchestration.backends.base import MachineUnreachableError
from microclust.orchestration.secret_lookup import find_connection

log = logging.getLogger(__name__)

POLL_INTERVAL_SECONDS = 0.4
API_TIMEOUT_SECONDS = (5, 60)  # The connect timeout and the read timeout.

# The hook passes the cluster's address through a global, and machines are probed in threads.
_client_creation_lock = Lock()


class PodClient:
    def __init__(self, conn_id: str, namespace: str) -> None:
        self.conn_id = conn_id
        self.namespace = namespace
        # If its secrets backend is down, the hook would use the worker's own kubeconfig instead.
        find_connection(conn_id)
        self.hook = KubernetesHook(conn_id=conn_id)
        try:
            with _client_creation_lock:
                self.api: Any = self.hook.core_v1_client
        except AirflowNotFoundException:
            raise MachineUnreachableError(f"Add the Airflow connection {conn_id}.") from None
        except (AirflowException, ConfigException, OSError, YAMLError) as error:
            raise MachineUnreachableError(
                f"The connection {conn_id} has no valid cluster configuration. "
                f"Give it a kube config, or mark it as in-cluster. ({error})"
            ) from None

    def create_pod(self, pod: V1Pod) -> Any:
        with self.translate_api_errors():
            return generic_api_retry(self.api.create_namespaced_pod)(self.namespace, pod)  # type: ignore[no-untyped-call]

    def read_pod(self, name: str) -> Any:
        with self.translate_api_errors():
            return generic_api_retry(self.api.read_namespaced_pod)(name, self.namespace)  # type: ignore[no-untyped-call]

    def delete_pods(self, labels: dict[str, str], created_before: datetime | None = None) -> None:
        """Delete the pods that have all of `labels`. Fails fast if the cluster is down."""
        selector = ",".join(f"{key}={value}" for key, value in labels.items())
        with self.translate_api_errors():
            pod_list = self.api.list_namespaced_pod(
                self.namespace, label_selector=selector, _request_timeout=API_TIMEOUT_SECONDS
            )
            for pod in pod_list.items:
                if created_before and pod.metadata.creation_timestamp >= created_before:
                    continue
                try:
                    self.api.delete_namespaced_pod(pod.metadata.name, self.namespace)
                    log.info("Deleted the pod %s.", pod.metadata.name)
                except ApiException as error:
                    if error.status != HTTPStatus.NOT_FOUND:
                        raise

    def wait_for_start(self, name: str, timeout_seconds: float) -> None:
        """Wait until the pod leaves the Pending phase. Fail immediately if it never can."""
        log.info("Waiting for the pod %s to start.", name)
        deadline = time.monotonic() + timeout_seconds
        while (pod := self.read_pod(name)).status.phase in ("Pending", "Unknown"):
            if reason := _get_fatal_pending_reason(pod):
                raise MachineUnreachableError(f"The pod cannot start: {reason}")
            if time.monotonic() > deadline:
                raise MachineUnreachableError(
                    f"The pod did not start in {timeout_seconds:g} s. "
                    f'{self._read_last_warning(name)} Fix the cause, or raise "start_timeout".'
                )
            time.sleep(POLL_INTERVAL_SECONDS)

    def wait_for_success(self, name: str, timeout_seconds: float) -> None:
        """Wait until the pod's main container terminates. Fail unless it exited with status 0."""
        deadline = time.monotonic() + timeout_seconds
        while not _has_terminated(pod := self.read_pod(name)):
            if time.monotonic() > deadline:
                raise MicroclustError(
                    f"The pod did not terminate in {timeout_seconds:g} s. Check its node."
                )
            time.sleep(POLL_INTERVAL_SECONDS)
        _verify_success(pod)

    @contextmanager
    def translate_api_errors(self) -> Iterator[None]:
        try:
            yield
        except ApiException as error:
            raise MachineUnreachableError(self._format_api_error(error)) from None
        except HTTPError as error:
            raise MachineUnreachableError(
                f"The cluster does not respond. Check the connection {self.conn_id}. ({error})"
            ) from None

    def _read_last_warning(self, name: str) -> str:
        with self.translate_api_errors():
            events = self.api.list_namespaced_event(
                self.namespace, field_selector=f"involvedObject.name={name},type=Warning"
            ).items
        return str(events[-1].message) if events else "The cluster reported no warning."

    def _format_api_error(self, error: ApiException) -> str:
        if error.status == HTTPStatus.UNAUTHORIZED:
            return f"The cluster rejected the credentials in {self.conn_id}. Renew them."
        try:
            reason = V1Status.model_validate_json(error.body or "").message
        except ValueError:  # The response came from a proxy, not from the API server.
            reason = f"{error.status} {error.reason}"
        if " cannot " in (reason or "") and error.status == HTTPStatus.FORBIDDEN:
            return (
                f"{reason}. Apply include/kubernetes/access.yaml, and bind its Role to this user."
            )
        return f"The cluster returned an error: {reason}"


def _get_fatal_pending_reason(pod: Any) -> str | None:
    """Return why a pending pod can never start: a missing image, Secret or volume claim."""
    for status in pod.status.container_statuses or []:
        waiting_state = status.state.waiting
        if waiting_state and waiting_state.reason == "CreateContainerConfigError":
            return str(waiting_state.message)
    for condition in pod.status.conditions or []:
        message: str = condition.message or ""
        if "persistentvolumeclaim" in message and "not found" in message:
            return message
    return detect_pod_terminate_early_issues(pod)


def _get_terminated_state(pod: Any) -> Any:
    """Return the main container's terminated state, or None. A sidecar may still be running."""
    states = {status.name: status.state for status in pod.status.container_statuses or []}
    state = states.get(pod.spec.containers[0].name)
    return state and state.terminated


def _has_terminated(pod: Any) -> bool:
    return bool(_get_terminated_state(pod) or pod.status.phase == "Failed")


def _verify_success(pod: Any) -> None:
    state = _get_terminated_state(pod)
    if state and state.exit_code == 0:
        return
    if state and state.reason == "OOMKilled":
        raise MicroclustError('The pod ran out of memory. Raise "memory" in its entry.')
    if pod.status.message or not state:
        raise MicroclustError(f"The pod was stopped: {pod.status.message or pod.status.reason}")
    message = (state.message or "").strip()
    raise MicroclustError(f"The pod exited with status {state.exit_code}. {message}".strip())
