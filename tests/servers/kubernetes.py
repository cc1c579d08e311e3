"""A real one-node Kubernetes cluster that needs no Docker engine and pulls no image.

It runs in its own Linux namespaces (see `kubernetes_node/`). The manifests in `include/` are
applied to it unmodified.
"""

import json
import os
import secrets
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.servers import (
    CONDA_BIN_DIRECTORY,
    REPO,
    require_executable,
    reserve_port,
    run_command,
    skip_unavailable,
    wait_until,
)
from tests.servers.container_image import add_python_mounts, write_image

MANIFEST_DIRECTORY = REPO / "include/kubernetes"
NODE_DIRECTORY = Path(__file__).with_name("kubernetes_node")
REQUIRED_EXECUTABLES = [
    *("kube-apiserver", "kube-scheduler", "kubelet", "kubectl", "etcd"),
    *("containerd", "runc", "busybox", "ip", "openssl", "socat"),
]


class KubernetesCluster:
    """A cluster whose files are in `directory`. Closing `exit_stack` stops its processes."""

    def __init__(self, directory, exit_stack):
        self.directory = directory
        self.exit_stack = exit_stack
        self.port = reserve_port()
        self.environment = {
            "PATH": f"{CONDA_BIN_DIRECTORY}:{os.environ['PATH']}:/usr/sbin",
            "HOME": str(directory),
            "KUBECONFIG": str(directory / "admin.json"),
            "API_PORT": str(self.port),
        }

    def start(self):
        self._write_configuration()
        node = self._spawn_process("bash", NODE_DIRECTORY / "isolate.sh", stdin=subprocess.PIPE)
        wait_until(
            lambda: node.poll() is not None or (self.directory / "kubelet.log").exists(),
            "the Kubernetes API server to start",
        )
        assert node.poll() is None, (self.directory / "node.log").read_text()
        self._forward_port(self.port, listen_prefix=[], connect_prefix=self._nsenter_prefix)
        wait_until(
            lambda: " Ready " in self.run_kubectl("get", "nodes", check=False),
            f"the node to be ready; see the logs in {self.directory}",
            poll_seconds=1,
        )

    def run_kubectl(self, *arguments, **options):
        return self._run_command("kubectl", *arguments, **options)

    def apply_manifest(self, manifest):
        self.run_kubectl("apply", "--filename=-", input=manifest)

    def list_pods(self):
        output = self.run_kubectl("get", "pods", "--all-namespaces", "--output=json")
        return json.loads(output)["items"]

    def build_connection(self, token, port=None):
        """Return the fields of an Airflow connection that authenticates with `token`."""
        kubeconfig = self._build_kubeconfig(token, port or self.port)
        return {"conn_type": "kubernetes", "extra": {"kube_config": kubeconfig}}

    def create_token(self, namespace):
        """Return a token with only the permissions that `access.yaml` grants in `namespace`."""
        return self.run_kubectl("create", "token", "airflow", "--namespace", namespace)

    def deny_pods(self, condition):
        """Make the API server deny each new pod for which the CEL expression `condition` holds."""
        rule = {"apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"]}
        policy = {
            "matchConstraints": {"resourceRules": [rule | {"operations": ["CREATE"]}]},
            "validations": [{"expression": f"!({condition})"}],
        }
        binding = {"policyName": "deny-pods", "validationActions": ["Deny"]}
        api_version = "admissionregistration.k8s.io/v1"
        self._create_resource(api_version, "ValidatingAdmissionPolicy", "deny-pods", policy)
        self._create_resource(api_version, "ValidatingAdmissionPolicyBinding", "deny-pods", binding)

    def bind_claim(self, claim_name, directory):
        """Bind a claim to a hostPath volume at `directory`, since no volume controller runs."""
        patch_claim = ["patch", "pvc", claim_name, "--namespace=microclust"]
        binding = {
            "metadata": {"annotations": {"pv.kubernetes.io/bind-completed": "yes"}},
            "spec": {"volumeName": claim_name},
        }
        uid = self.run_kubectl(
            *patch_claim, "--patch", json.dumps(binding), "--output=jsonpath={.metadata.uid}"
        )
        volume_spec = {
            "accessModes": ["ReadWriteMany"],
            "capacity": {"storage": "20Gi"},
            "hostPath": {"path": str(directory), "type": "DirectoryOrCreate"},
            "claimRef": {"namespace": "microclust", "name": claim_name, "uid": uid},
        }
        self._create_resource("v1", "PersistentVolume", claim_name, volume_spec)
        status = json.dumps({"status": {"phase": "Bound"}})
        self.run_kubectl(*patch_claim, "--subresource=status", "--patch", status)

    def expose_host_port(self, port):
        """Make this machine's loopback `port` reachable on the node's loopback interface."""
        self._forward_port(port, listen_prefix=self._nsenter_prefix, connect_prefix=[])

    def _write_configuration(self):
        token = secrets.token_hex()
        self._run_command(
            *("openssl", "req", "-x509", "-newkey", "rsa:2048", "-noenc"),
            *("-subj", "/CN=microclust", "-addext", "subjectAltName=IP:127.0.0.1"),
            *("-keyout", "tls.key", "-out", "tls.crt"),
        )
        contents = {
            "tokens.csv": f"{token},admin,admin,system:masters\n",
            "admin.json": json.dumps(self._build_kubeconfig(token, self.port)),
            "container.json": add_python_mounts(self._run_command("ctr", "oci", "spec")),
            "cni/pods.conflist": (NODE_DIRECTORY / "pods.conflist").read_text(),
        }
        (self.directory / "cni").mkdir()
        for name, content in contents.items():
            (self.directory / name).write_text(content)
        write_image(self.directory / "image.tar")

    def _build_kubeconfig(self, token, port):
        cluster = {
            "server": f"https://127.0.0.1:{port}",
            "certificate-authority": str(self.directory / "tls.crt"),
        }
        return {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }

    def _create_resource(self, api_version, kind, name, spec):
        manifest = {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}}
        self.apply_manifest(json.dumps(manifest | {"spec": spec}))

    @property
    def _nsenter_prefix(self):
        """The prefix that runs a command in the node's network namespace."""
        return ["nsenter", "--net", "--target", (self.directory / "node.pid").read_text().strip()]

    def _forward_port(self, port, *, listen_prefix, connect_prefix):
        """Forward a loopback port between two network namespaces, through a Unix socket."""
        listen_address = f"TCP-LISTEN:{port},bind=127.0.0.1,reuseaddr,fork,nodelay"
        connect_address = f"TCP:127.0.0.1:{port},nodelay"
        unix_address = f"UNIX-CONNECT:{port}.sock,retry=100,interval=0.1"
        for command in (
            [*connect_prefix, "socat", f"UNIX-LISTEN:{port}.sock,fork", connect_address],
            [*listen_prefix, "socat", listen_address, unix_address],
        ):
            self.exit_stack.callback(self._spawn_process(*command).terminate)

    def _run_command(self, *command, **options):
        return run_command(command, cwd=self.directory, env=self.environment, **options).stdout

    def _spawn_process(self, *command, stdin=subprocess.DEVNULL):
        with (self.directory / "node.log").open("a") as log:
            streams = {"stdin": stdin, "stdout": log, "stderr": log}
            process = subprocess.Popen(command, cwd=self.directory, env=self.environment, **streams)
        return self.exit_stack.enter_context(process)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    if os.geteuid() != 0:
        skip_unavailable("Starting a Kubernetes node requires root")
    for name in REQUIRED_EXECUTABLES:
        require_executable(name, CONDA_BIN_DIRECTORY, "/usr/sbin")
    from microclust.library import warm

    warm()  # Pods mount the kernel cache read-only, so fill it first, as include/Dockerfile does.
    with ExitStack() as exit_stack:
        cluster = KubernetesCluster(tmp_path_factory.mktemp("kubernetes"), exit_stack)
        cluster.start()
        cluster.run_kubectl("apply", "--filename", MANIFEST_DIRECTORY)
        yield cluster
