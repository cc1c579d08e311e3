"""Checks that a pod shares Airflow's work files and meets the machine requirements.

Airflow writes a request file to a new workspace, and the pod copies it to a response file.
"""

import sys
from uuid import uuid4

from microclust.diagnostics.machine_probe import MachineRequirements
from microclust.errors import MicroclustError
from microclust.stages.workspace import Workspace

REQUEST_FILE = "probe-request.json"
RESPONSE_FILE = "probe-response.json"
NOT_SHARED_MESSAGE = (
    "The pod does not share Airflow's work files. Give it the volume that Airflow mounts at "
    'microclust_work_url ("volume_claim"), or the same S3 endpoint and keys ("secret").'
)


def write_probe_request(work_url: str) -> Workspace:
    """Return a new workspace under `work_url` that contains the request file."""
    try:
        workspace = Workspace(f"{work_url.rstrip('/')}/{uuid4().hex}")
        workspace.write_json(REQUEST_FILE, workspace.root)
    except Exception as error:  # Each fsspec implementation raises its own exception types.
        raise MicroclustError(
            f"Airflow cannot write to {work_url}: {error}. "
            "Fix the storage, or change microclust_work_url."
        ) from None
    return workspace


def build_probe_arguments(requirements: MachineRequirements, workspace: Workspace) -> list[str]:
    """Return the Python arguments that run this module in a pod."""
    return ["-m", __name__, requirements.to_json(), workspace.url]


def write_probe_response(workspace_url: str) -> None:
    try:
        workspace = Workspace(workspace_url)
        workspace.write_json(RESPONSE_FILE, workspace.read_json(REQUEST_FILE))
    except MicroclustError:
        raise MicroclustError(NOT_SHARED_MESSAGE) from None
    except Exception as error:
        raise MicroclustError(f"{NOT_SHARED_MESSAGE} ({error})") from None


if __name__ == "__main__":
    requirements_json, workspace_url = sys.argv[1:]
    try:
        write_probe_response(workspace_url)
        MachineRequirements.from_json(requirements_json).verify_machine(workspace_url)
    except MicroclustError as error:
        sys.exit(str(error))
