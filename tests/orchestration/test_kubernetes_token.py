"""The guide's kubeconfig, on a control plane that caps a token's lifetime as EKS and GKE do."""

import json
import os
import re
import secrets
import subprocess
from contextlib import ExitStack

import jwt
import pytest
import yaml

from tests.servers import (
    CONDA_BIN_DIRECTORY,
    REPO,
    require_executable,
    reserve_port,
    run_command,
    wait_until,
)

pytestmark = [pytest.mark.kubernetes, pytest.mark.server]


@pytest.fixture
def run_as_admin(tmp_path):
    """Start a control plane with no node. Return a function that runs a script against it."""
    token, api_port = secrets.token_hex(), reserve_port()
    etcd_url, peer_url = (f"http://127.0.0.1:{reserve_port()}" for _ in range(2))
    cluster = {"server": f"https://127.0.0.1:{api_port}", "certificate-authority": "tls.crt"}
    kubeconfig = {
        "clusters": [{"name": "test", "cluster": cluster}],
        "users": [{"name": "admin", "user": {"token": token}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "admin"}}],
        "current-context": "test",
    }
    (tmp_path / "admin.json").write_text(json.dumps(kubeconfig))
    (tmp_path / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
    (tmp_path / "include").symlink_to(REPO / "include")
    environment = os.environ | {
        "HOME": str(tmp_path),
        "KUBECONFIG": str(tmp_path / "admin.json"),
        "PATH": f"{os.environ['PATH']}{os.pathsep}{CONDA_BIN_DIRECTORY}",
    }

    def run_as_admin(script, **options):
        return run_command(["bash", "-ec", script], cwd=tmp_path, env=environment, **options)

    def start_server(command):
        name, *arguments = command.split()
        executable = require_executable(name, CONDA_BIN_DIRECTORY)
        log = stack.enter_context((tmp_path / f"{name}.log").open("w"))
        process = subprocess.Popen([executable, *arguments], cwd=tmp_path, stdout=log, stderr=log)
        stack.enter_context(process)
        stack.callback(process.kill)

    run_as_admin(
        "openssl req -x509 -newkey rsa:2048 -noenc -subj /CN=test "
        "-addext subjectAltName=IP:127.0.0.1 -keyout tls.key -out tls.crt"
    )
    with ExitStack() as stack:
        start_server(f"""etcd --unsafe-no-fsync --listen-peer-urls={peer_url}
            --listen-client-urls={etcd_url} --advertise-client-urls={etcd_url}""")
        start_server(f"""kube-apiserver --etcd-servers={etcd_url} --secure-port={api_port}
            --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --endpoint-reconciler-type=none
            --tls-cert-file=tls.crt --tls-private-key-file=tls.key --token-auth-file=tokens.csv
            --authorization-mode=RBAC --service-account-issuer=test
            --service-account-key-file=tls.key --service-account-signing-key-file=tls.key
            --service-account-max-token-expiration=24h""")
        wait_until(
            lambda: not run_as_admin("kubectl get --raw /readyz", check=False).returncode,
            f"the API server; see {tmp_path}",
            poll_seconds=1,
        )
        start_server("""kube-controller-manager --kubeconfig=admin.json --secure-port=0
            --leader-elect=false --controllers=serviceaccount-token-controller
            --service-account-private-key-file=tls.key""")
        yield run_as_admin


def test_documented_token_may_create_pods_and_does_not_expire(run_as_admin, tmp_path):
    guide = (REPO / "docs/guides/kubernetes.md").read_text()
    script = re.search(r"(?ms)^\(\n.*?^\)", guide)[0]
    run_as_admin(f"kubectl apply --filename include/kubernetes/access.yaml\n{script}")

    run_as_admin("kubectl --kubeconfig microclust.kubeconfig auth can-i create pods -n microclust")
    [user] = yaml.safe_load((tmp_path / "microclust.kubeconfig").read_text())["users"]
    assert "exp" not in jwt.decode(user["user"]["token"], options={"verify_signature": False})
