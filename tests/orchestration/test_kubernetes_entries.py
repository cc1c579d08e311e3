"""Validation of Kubernetes entries in `microclust_machines`, and the pod specs built from them."""

import json
from datetime import timedelta

import pytest

from microclust.errors import MicroclustError
from microclust.orchestration.backends import parse_machines
from microclust.stages.workspace import Workspace


def parse_entry(**fields):
    entry = {"kind": "kubernetes", "image": "microclust", "volume_claim": "work"} | fields
    [machine] = parse_machines(json.dumps([entry]))
    return machine


def build_pod(**fields):
    labels = {"microclust/job": "link-0"}
    machine = parse_entry(**fields)
    return machine.build_pod(["-V"], Workspace("/work/run"), labels, timedelta(hours=2))


@pytest.mark.parametrize(
    ("fields", "expected_message"),
    [
        ({"image": None}, "image: Field required"),
        ({"image": "two words"}, "image"),
        ({"namespace": "Spam"}, "namespace"),
        ({"cpu": 0}, "expected a quantity"),
        ({"cpu": "NaN"}, "expected a quantity"),
        ({"memory": "4 gigs"}, "expected a quantity"),
        ({"memory": "4"}, "expected a unit"),
        ({"memory": "4000m"}, "expected a unit"),
        ({"user": 0}, "user"),
        ({"claim": "work"}, "Did you mean 'volume_claim'"),
        ({"pod_template": {"spec": {"nodeSelecter": {}}}}, "spec.nodeSelecter"),
        ({"pod_template": {"spec": {"containers": [{"name": "proxy"}]}}}, '"base"'),
    ],
)
def test_invalid_entry_is_rejected_with_its_index_and_cause(fields, expected_message):
    with pytest.raises(MicroclustError, match=f"Entry 1 of .*{expected_message}"):
        parse_entry(**fields)


def test_cpu_and_memory_set_the_resources_and_the_thread_count():
    [container] = build_pod(cpu="1500m", memory="3Gi").spec.containers
    assert container.resources.requests == {"cpu": "1500m", "memory": "3Gi"}
    assert container.resources.limits == {"memory": "3Gi"}
    assert {variable.name: variable.value for variable in container.env}["PYTHON_CPU_COUNT"] == "2"


def test_task_timeout_sets_the_pod_deadline():
    assert build_pod().spec.active_deadline_seconds == 7200


def test_pod_template_is_merged_and_keeps_the_security_settings():
    pod = build_pod(
        pod_template={
            "metadata": {"labels": {"team": "trust"}},
            "spec": {"nodeSelector": {"pool": "batch"}, "securityContext": {"fsGroup": 7}},
        }
    )
    assert pod.metadata.labels == {"microclust/job": "link-0", "team": "trust"}
    assert pod.spec.node_selector == {"pool": "batch"}
    assert pod.spec.automount_service_account_token is False
    security_context = pod.spec.containers[0].security_context
    assert security_context.run_as_non_root
    assert security_context.read_only_root_filesystem
