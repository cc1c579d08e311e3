"""A private S3-compatible server: SeaweedFS."""

import json
import os
import secrets
import socket
import subprocess
from dataclasses import dataclass
from uuid import uuid4

import pytest

from tests.servers import CONDA_BIN_DIRECTORY, require_executable, reserve_port, wait_until


@dataclass(frozen=True)
class S3:
    port: int
    access_key: str
    secret_key: str

    @property
    def environment(self):
        """Variables that point a client at this server and disable other credential sources."""
        return {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.port}",
            "AWS_ACCESS_KEY_ID": self.access_key,
            "AWS_SECRET_ACCESS_KEY": self.secret_key,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        }

    @property
    def filesystem(self):
        from s3fs import S3FileSystem

        return S3FileSystem(
            endpoint_url=self.environment["AWS_ENDPOINT_URL"],
            key=self.access_key,
            secret=self.secret_key,
            client_kwargs={"region_name": "us-east-1"},
            use_listings_cache=False,
        )

    def create_bucket(self):
        """Create an empty bucket and return its URL."""
        url = f"s3://bucket-{uuid4().hex}"
        self.filesystem.mkdir(url)
        return url

    def is_listening(self):
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", self.port)) == 0


def build_weed_options(s3_port):
    components = ("master", "volume", "filer")
    return [
        *("-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"),
        *(f"-{component}.port={reserve_port()}" for component in components),
        *(f"-{component}.port.grpc={reserve_port()}" for component in (*components, "s3")),
        *("-master.peers=none", "-master.telemetry=false", "-master.volumeSizeLimitMB=256"),
        *("-volume.max=1000", "-volume.minFreeSpace=0", "-filer.localSocket=filer.sock"),
        *("-s3", f"-s3.port={s3_port}", "-s3.port.iceberg=0"),
        *("-s3.config=s3.json", "-s3.localSocket=s3.sock"),
    ]


@pytest.fixture(scope="session")
def s3_server(tmp_path_factory):
    weed = require_executable("weed", CONDA_BIN_DIRECTORY)
    directory = tmp_path_factory.mktemp("s3")
    server = S3(reserve_port(), secrets.token_hex(8), secrets.token_hex(16))
    identity = {
        "name": "test",
        "credentials": [{"accessKey": server.access_key, "secretKey": server.secret_key}],
        "actions": ["Admin", "Read", "Write", "List"],
    }
    (directory / "s3.json").write_text(json.dumps({"identities": [identity]}))
    command = [weed, "server", *build_weed_options(server.port)]
    with (
        (directory / "weed.log").open("w") as log,
        subprocess.Popen(command, cwd=directory, stdout=log, stderr=log) as process,
    ):
        try:
            wait_until(server.is_listening, f"SeaweedFS to start; see {log.name}")
            yield server
        finally:
            process.kill()


@pytest.fixture
def s3(s3_server, monkeypatch):
    """The server, set as the endpoint of `s3://` URLs in this process and its children."""
    from s3fs import S3FileSystem

    for name, value in s3_server.environment.items():
        monkeypatch.setenv(name, value)
    yield s3_server
    S3FileSystem.clear_instance_cache()
