"""docker-compose.yaml without a Docker engine: Compose parses it, and its scripts run locally."""

import getpass
import json
import os
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.servers import (
    CONDA_BIN_DIRECTORY,
    REPO,
    require_executable,
    reserve_port,
    run_command,
    wait_until,
)
from tests.servers.postgres import start_postgres_server
from tests.servers.sshd import require_sshd

DATABASE_URL_VARIABLES = [
    "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN",
    "AIRFLOW_CONN_MICROCLUST_DB",
    "MICROCLUST_DB",
]


@pytest.fixture(scope="module")
def services():
    command = [require_executable("docker-compose", CONDA_BIN_DIRECTORY), "config", "--format=json"]
    result = run_command(command, cwd=REPO, env={"PATH": os.environ["PATH"]})
    return json.loads(result.stdout)["services"]


def build_local_command(service, replacements):
    """Return the command of `service`, with its script in this checkout and arguments replaced."""
    script, *arguments = service["command"]
    script = script.replace("/opt/microclust", str(REPO / "include"))
    return [script, *(str(replacements.get(argument, argument)) for argument in arguments)]


def generate_secrets(services, directory):
    """Run the service `make-secrets` on `directory`, and return the content of each file."""
    replacements = {"/secrets": directory, "50000": os.geteuid()}
    run_command(build_local_command(services["make-secrets"], replacements))
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


@pytest.fixture
def secrets_directory(services, tmp_path):
    generate_secrets(services, tmp_path)
    return tmp_path


def test_ports_bind_to_loopback(services):
    ports = [port for service in services.values() for port in service.get("ports", [])]
    assert {port["host_ip"] for port in ports} == {"127.0.0.1"}


def test_dockerfile_defines_every_build_target(services):
    dockerfile = (REPO / "include/Dockerfile").read_text()
    targets = {service["build"]["target"] for service in services.values() if "build" in service}
    assert targets
    assert all(f" AS {target}\n" in dockerfile for target in targets)


def test_dockerfile_copies_only_paths_in_the_build_context():
    lines = (REPO / "include/Dockerfile").read_text().splitlines()
    sources = [path for line in lines if line.startswith("COPY ") for path in line.split()[1:-1]]
    ignore_patterns = (REPO / ".dockerignore").read_text().splitlines()
    assert sources
    for source in sources:
        assert (REPO / source).exists()
        assert f"!{source}" in ignore_patterns


def test_each_service_mounts_only_its_own_secrets(services, secrets_directory):
    secret_volumes = {
        Path(volume["target"]).name: volume["source"]
        for volume in services["make-secrets"]["volumes"]
    }
    assert secret_volumes.keys() == {path.name for path in secrets_directory.iterdir()}
    for name in services.keys() - {"make-secrets"}:
        mounted_volumes = {volume["source"] for volume in services[name]["volumes"]}
        assert mounted_volumes & set(secret_volumes.values()) == {secret_volumes[name]}


def test_secrets_are_kept_across_restarts(services, tmp_path):
    assert generate_secrets(services, tmp_path) == generate_secrets(services, tmp_path)


def test_secrets_differ_between_installations(services, tmp_path_factory):
    first, second = (generate_secrets(services, tmp_path_factory.mktemp(name)) for name in "ab")
    assert set(first.values()).isdisjoint(second.values())


@pytest.mark.parametrize("machine_index", [0, 1])
def test_airflow_key_authenticates_to_each_machine(services, secrets_directory, machine_index):
    environment = services["airflow"]["environment"]
    entry = json.loads(environment["AIRFLOW_VAR_MICROCLUST_MACHINES"])[machine_index]
    address = urlsplit(environment[f"AIRFLOW_CONN_{entry['conn_id'].upper()}"])
    port, log_path = reserve_port(), secrets_directory / "sshd.log"
    replacements = {"/keys": secrets_directory / address.hostname, str(address.port): port}
    server_command = [
        *build_local_command(services[address.hostname], replacements),
        *("-o", "ListenAddress 127.0.0.1", "-o", "StrictModes no"),
    ]
    image_environment = os.environ | {"MICROCLUST_CACHE": "/kernels", "NUMBA_CPU_NAME": "generic"}
    client_command = [
        *(require_executable("ssh"), "-F", os.devnull, "-p", port, "-o", "BatchMode yes"),
        *("-i", secrets_directory / "airflow/id_ed25519", "-o", "IdentitiesOnly yes"),
        *("-o", f"UserKnownHostsFile {secrets_directory}/airflow/known_hosts"),
        *("-o", f"HostKeyAlias [{address.hostname}]:{address.port}"),
        *(f"{getpass.getuser()}@127.0.0.1", "echo $MICROCLUST_CACHE $NUMBA_CPU_NAME"),
    ]

    require_sshd()
    with (
        log_path.open("w") as log,
        subprocess.Popen(server_command, env=image_environment, stderr=log) as server,
    ):
        try:
            wait_until(lambda: "listening" in log_path.read_text(), f"sshd; see {log_path}")
            assert run_command(client_command).stdout == "/kernels generic\n"
        finally:
            server.terminate()


def require_password_authentication(server):
    """Make `server` require a password over TCP, as the postgres image does."""
    import psycopg

    def is_reloaded():
        return connection.execute("SELECT pg_conf_load_time()").fetchone() != (load_time,)

    with psycopg.connect(server.url, autocommit=True) as connection:
        (load_time,) = connection.execute("SELECT pg_conf_load_time()").fetchone()
        (hba_path,) = connection.execute("SHOW hba_file").fetchone()
        Path(hba_path).write_text("host all all 127.0.0.1/32 scram-sha-256\n")
        connection.execute("SELECT pg_reload_conf()")
        wait_until(is_reloaded, "PostgreSQL to reload pg_hba.conf")


@pytest.mark.server
def test_airflow_passwords_authenticate_to_each_database(services, secrets_directory, monkeypatch):
    import psycopg

    environment = services["airflow"]["environment"]
    password_file = secrets_directory / "airflow" / Path(environment["PGPASSFILE"]).name
    monkeypatch.setenv("PGPASSFILE", str(password_file))
    with start_postgres_server() as server:
        for statement in (secrets_directory / "postgres/databases.sql").read_text().splitlines():
            server.execute(statement)
        require_password_authentication(server)

        for url in (urlsplit(environment[name]) for name in DATABASE_URL_VARIABLES):
            assert url.hostname in services
            local_url = f"postgresql://{url.username}@127.0.0.1:{server.port}{url.path}"
            with psycopg.connect(local_url) as connection:
                connection.execute("CREATE TABLE IF NOT EXISTS write_check ()")
                assert connection.pgconn.used_password
