"""The DAGs and `doctor` on real Airflow and real pods, under the shipped RBAC Role."""

from collections import Counter
from types import SimpleNamespace

import pytest

from microclust.diagnostics.machine_probe import MachineRequirements
from tests.servers import reserve_port, wait_until
from tests.servers.container_image import IMAGE
from tests.servers.kubernetes import MANIFEST_DIRECTORY
from tests.support.dump_builders import (
    INJECTION_COMMENT,
    INJECTION_TEXT,
    compute_expected_clusters,
    execute_sql,
    read_stored_clusters,
    write_dump,
)
from tests.support.topic_corpus import generate_topic_comments, write_topic_dump

pytestmark = [pytest.mark.kubernetes, pytest.mark.airflow]

POD_INJECTION_TEXT = f"{INJECTION_TEXT} $(HOME) $$"  # Kubernetes expands these two in arguments.
BASE_ENTRY = {
    "kind": "kubernetes",
    "image": IMAGE,
    "conn_id": "cluster",
    "cpu": 0.15,
    "memory": "1Gi",
}


def make_pod_template(**container):
    return {"spec": {"containers": [{"name": "base", **container}]}}


def make_volume_entry(**fields):
    return BASE_ENTRY | {"volume_claim": "microclust-work"} | fields


def make_s3_entry(conn_id="s3", secret="valid-keys", labels=None, **container):
    """The node has only a loopback interface, so a pod needs the host network to reach S3."""
    template = make_pod_template(**container) | {"metadata": {"labels": labels}}
    template["spec"]["hostNetwork"] = True
    fields = {"conn_id": conn_id, "namespace": "s3", "secret": secret, "pod_template": template}
    return BASE_ENTRY | fields


def make_fault_command(stage, script):
    """Return a container command that runs the shell `script` before each job of `stage`."""
    return ["sh", "-c", f'case "$*" in *{stage}*) {script};; esac; exec python "$@"', "sh"]


def wait_for_no_pods(cluster):
    wait_until(lambda: not cluster.list_pods(), "all pods to be deleted", poll_seconds=1)


@pytest.fixture(scope="module")
def volume_directory(cluster, tmp_path_factory):
    directory = tmp_path_factory.mktemp("volume") / POD_INJECTION_TEXT
    directory.mkdir(mode=0o700)
    cluster.bind_claim("microclust-work", directory)
    return directory


@pytest.fixture(scope="module")
def s3_namespace(cluster, s3_server):
    """A copy of the shipped namespace that allows the host network and has S3 credentials."""
    manifest = (MANIFEST_DIRECTORY / "access.yaml").read_text()
    cluster.apply_manifest(manifest.replace("microclust", "s3").replace("restricted", "privileged"))
    cluster.deny_pods(
        "has(object.metadata.labels.denied) && !object.metadata.name.contains('check')"
    )
    cluster.expose_host_port(s3_server.port)
    overrides_by_secret = {"valid-keys": {}, "invalid-keys": {"AWS_SECRET_ACCESS_KEY": "invalid"}}
    for name, overrides in overrides_by_secret.items():
        variables = s3_server.environment | overrides
        literals = [f"--from-literal={key}={value}" for key, value in variables.items()]
        cluster.run_kubectl("create", "secret", "generic", name, "--namespace=s3", *literals)


@pytest.fixture(scope="module")
def airflow(start_airflow, s3_server, s3_namespace, cluster):
    """An Airflow with S3 credentials, and a connection for each machine in this module."""
    tokens = {"cluster": cluster.create_token("microclust"), "unauthorized": "invalid-token"}
    tokens |= dict.fromkeys(["s3", "crashing", "denied"], cluster.create_token("s3"))
    with start_airflow(environment=s3_server.environment) as airflow:
        for conn_id, token in tokens.items():
            airflow.set_connection(conn_id, **cluster.build_connection(token))
        airflow.set_connection("unreachable", **cluster.build_connection("token", reserve_port()))
        write_dump(airflow.dump_directory / "comments.csv")
        yield airflow


@pytest.fixture(scope="module")
def configure_run(airflow, postgres, volume_directory):
    """Set the Variables that a run reads, and return the URL of its new, empty database."""

    def configure_run(machines, work_url=volume_directory, dump_directory=airflow.dump_directory):
        airflow.set_variable("microclust_machines", machines)
        airflow.set_variable("microclust_work_url", str(work_url))
        airflow.set_variable("microclust_dump_folder", str(dump_directory))
        airflow.use_database(database_url := postgres.create_database())
        return database_url

    return configure_run


@pytest.fixture(scope="module")
def volume_run(airflow, cluster, configure_run):
    """A run on a shared volume. A second cluster is listed but unreachable."""
    template = make_pod_template(env=[{"name": "NUMBA_DEBUG_CACHE", "value": "1"}])
    database_url = configure_run(
        [
            make_volume_entry(pod_template=template),
            make_volume_entry(conn_id="unreachable"),
        ]
    )
    run = airflow.trigger_dag(dump="comments.csv", split_size=20, stop_words=[POD_INJECTION_TEXT])
    run.wait()
    wait_for_no_pods(cluster)
    return SimpleNamespace(run=run, database_url=database_url)


def test_pods_on_a_shared_volume_give_the_single_process_clusters(volume_run):
    expected = compute_expected_clusters(stop_words=[POD_INJECTION_TEXT])
    assert read_stored_clusters(volume_run.database_url) == expected
    texts = execute_sql(volume_run.database_url, "SELECT text FROM clustered_comments")
    assert (INJECTION_COMMENT,) in texts


def test_unreachable_cluster_is_assigned_no_shard(volume_run):
    log = volume_run.run.read_log("check")
    assert "Excluded unreachable/microclust: The cluster does not respond" in log
    query = "SELECT stage FROM run_timings WHERE machine = 'cluster/microclust' ORDER BY step"
    assert execute_sql(volume_run.database_url, query) == [("prepare",), ("filter",), ("link",)]


def test_successful_run_leaves_the_volume_empty(volume_run, volume_directory):
    assert not list(volume_directory.iterdir())


@pytest.mark.parametrize("stage", ["prepare", "filter", "link"])
def test_pods_load_every_kernel_from_the_read_only_cache(volume_run, stage):
    log = volume_run.run.read_log(stage)
    assert "[cache] data loaded" in log
    assert "[cache] data saved" not in log


@pytest.fixture(scope="module")
def s3_run(airflow, cluster, configure_run, s3_server):
    """A run on S3 only. One machine's prepare pod crashes, and another's pods are denied."""
    bucket = s3_server.create_bucket()
    s3_server.filesystem.put_file(
        airflow.dump_directory / "comments.csv", f"{bucket}/dumps/comments.csv"
    )
    crash_command = make_fault_command("prepare", "echo Injected crash; exit 137")
    database_url = configure_run(
        [
            make_s3_entry("crashing", command=crash_command),
            make_s3_entry("denied", labels={"denied": "yes"}),
            make_s3_entry(),
        ],
        work_url=f"{bucket}/{POD_INJECTION_TEXT}".replace("*", "x"),
        dump_directory=f"{bucket}/dumps",
    )
    run = airflow.trigger_dag(dump="comments.csv", split_size=20).wait()
    wait_for_no_pods(cluster)
    return SimpleNamespace(run=run, database_url=database_url, bucket=bucket)


def test_pods_on_s3_give_the_single_process_clusters(s3_run):
    assert read_stored_clusters(s3_run.database_url) == compute_expected_clusters()


def test_crashed_pod_fails_over_on_retry_and_denied_pod_without_one(s3_run):
    query = "SELECT machine, note FROM run_timings WHERE stage = 'prepare' ORDER BY step"
    assert execute_sql(s3_run.database_url, query) == [
        ("s3/s3", "Failed over from crashing/s3."),
        ("s3/s3", "Failed over from denied/s3."),
        ("s3/s3", None),
    ]
    assert s3_run.run.list_try_numbers("prepare") == [2, 1, 1]


def test_crashed_pod_reports_its_exit_status_and_output(s3_run):
    assert "The pod exited with status 137. Injected crash" in s3_run.run.read_log("prepare")


def test_s3_run_leaves_no_work_files_in_the_bucket_or_on_disk(s3_run, airflow, s3_server):
    dump_key = f"{s3_run.bucket.removeprefix('s3://')}/dumps/comments.csv"
    assert s3_server.filesystem.find(s3_run.bucket) == [dump_key]
    assert list(airflow.microclust_home.iterdir()) == [airflow.dump_directory]


def test_topics_dag_runs_on_pods_and_s3(airflow, cluster, configure_run, s3_server, tmp_path):
    bucket = s3_server.create_bucket()
    dump = write_topic_dump(tmp_path, generate_topic_comments())
    s3_server.filesystem.put_file(dump, f"{bucket}/dumps/comments.csv")
    database_url = configure_run([make_s3_entry()], f"{bucket}/work", f"{bucket}/dumps")

    run = airflow.trigger_dag("microclust_topics", dump="comments.csv", k=3, max_rounds=1).wait()
    wait_for_no_pods(cluster)

    rows = execute_sql(database_url, "SELECT comment_id, topic_id FROM comment_topics")
    themes = Counter((comment_id.partition("-")[0], topic_id) for comment_id, topic_id in rows)
    assert list(themes.values()) == [60] * 3 and len({topic_id for _, topic_id in themes}) == 3
    for stage in "canopies", "assign":
        assert "Deleted the pod" in run.read_log(stage)
    assert not [key for key in s3_server.filesystem.find(f"{bucket}/work") if "/work/" in key]


@pytest.fixture
def hung_run(airflow, cluster, configure_run):
    """A run in progress, whose prepare pod has started and blocks."""
    template = make_pod_template(command=make_fault_command("prepare", "sleep 900"))
    configure_run([make_volume_entry(pod_template=template)])
    run = airflow.trigger_dag("no_retries")
    list_job_pods = ["get", "pods", "--all-namespaces", f"--selector=dag_id={run.dag_id}"]
    wait_until(
        lambda: "Running" in cluster.run_kubectl(*list_job_pods), "the pod to start", poll_seconds=1
    )
    yield run
    run.wait("failed")
    wait_for_no_pods(cluster)


def wait_for_pod_deletion(run):
    """Wait for the task itself to delete its pod, since `clean_up` is not guaranteed to run."""
    wait_until(lambda: "Deleted the pod" in run.read_log("prepare"), "the task to delete its pod")


def test_cancelled_task_deletes_its_pod(hung_run):
    hung_run.cancel()
    wait_for_pod_deletion(hung_run)


def test_timed_out_task_deletes_its_pod(hung_run):
    hung_run.expire_timeout("prepare")
    wait_for_pod_deletion(hung_run)
    assert "Timeout" in hung_run.wait("failed").read_log("prepare")


# Replaces the requirements in the probe's arguments, `-m MODULE REQUIREMENTS WORKSPACE`.
OLD_REQUIREMENTS = MachineRequirements({"microclust": "0.0.1"}, free_bytes=0).to_json()
OLD_VERSION_COMMAND = ["sh", "-c", 'exec python "$1" "$2" "$0" "$4"', OLD_REQUIREMENTS]
ALLOCATE_GIGABYTE_COMMAND = ["python", "-c", "b'x' * 2**30"]
DOCTOR_CASES = {
    "healthy": (make_volume_entry(), ": ready"),
    "no_claim": (BASE_ENTRY, '"volume_claim" to the claim'),
    "missing_claim": (make_volume_entry(volume_claim="missing"), '"missing" not found'),
    "wrong_claim": (make_volume_entry(volume_claim="other"), "does not share Airflow's work files"),
    "missing_secret": (make_volume_entry(secret="missing"), 'secret "missing" not found'),
    "unreachable": (make_volume_entry(conn_id="unreachable"), "Check the connection unreachable"),
    "invalid_token": (
        make_volume_entry(conn_id="unauthorized"),
        "rejected the credentials in unauthorized",
    ),
    "no_role": (make_volume_entry(namespace="default"), "Apply include/kubernetes/access.yaml"),
    "unschedulable": (make_volume_entry(memory="9Ti", start_timeout=20), "Insufficient memory"),
    "version_mismatch": (
        make_volume_entry(pod_template=make_pod_template(command=OLD_VERSION_COMMAND)),
        "Install the same commit",
    ),
    "out_of_memory": (
        make_volume_entry(
            memory="64Mi", pod_template=make_pod_template(command=ALLOCATE_GIGABYTE_COMMAND)
        ),
        'out of memory. Raise "memory"',
    ),
    "missing_image": (
        make_volume_entry(image="missing", pod_template=make_pod_template(imagePullPolicy="Never")),
        "cannot be pulled",
    ),
    "pod_security_violation": (
        make_volume_entry(pod_template={"spec": {"hostNetwork": True}}),
        'violates PodSecurity "restricted',
    ),
}


def run_doctor(airflow, cluster):
    """Return the result that `microclust doctor` prints for each Kubernetes machine."""
    report = airflow.run_cli("doctor", program="microclust", check=False).stdout
    wait_for_no_pods(cluster)
    return report.split("  kubernetes machine ")[1:]


@pytest.fixture(scope="module")
def doctor_results(airflow, cluster, configure_run, tmp_path_factory):
    """The result for each key of `DOCTOR_CASES`, from a single invocation of `doctor`."""
    claim_manifest = (MANIFEST_DIRECTORY / "volume.yaml").read_text()
    cluster.apply_manifest(claim_manifest.replace("microclust-work", "other"))
    cluster.bind_claim("other", tmp_path_factory.mktemp("volume") / "other")
    configure_run([entry for entry, _ in DOCTOR_CASES.values()])
    return dict(zip(DOCTOR_CASES, run_doctor(airflow, cluster), strict=True))


@pytest.mark.parametrize("case", DOCTOR_CASES)
def test_doctor_reports_the_cause_of_each_fault(doctor_results, case):
    _, expected_message = DOCTOR_CASES[case]
    assert expected_message in doctor_results[case]


def test_doctor_detects_invalid_s3_credentials_in_pods(airflow, cluster, configure_run, s3_server):
    machines = [make_s3_entry(), make_s3_entry(secret="invalid-keys")]
    configure_run(machines, work_url=s3_server.create_bucket())

    valid_result, invalid_result = run_doctor(airflow, cluster)

    assert ": ready" in valid_result
    assert "the same S3 endpoint and keys" in invalid_result


def test_role_grants_only_pod_permissions_in_its_namespace(cluster):
    def list_permissions(namespace):
        account = "--as=system:serviceaccount:microclust:airflow"
        table = cluster.run_kubectl("auth", "can-i", "--list", account, "--namespace", namespace)
        return {" ".join(line.split()) for line in table.splitlines()}

    default_permissions = list_permissions("default")
    assert list_permissions("microclust") - default_permissions == {
        "pods [] [] [create get list delete]",
        "pods/log [] [] [get]",
        "events [] [] [list]",
    }
    assert not any(line.startswith(("pods", "secrets")) for line in default_permissions)
