"""User-written DAGs that embed the `cluster_comments` task group."""

from airflow.sdk import DAG, task

from microclust.orchestration.nightly import cluster_comments
from microclust.paths import get_home_directory

DUMP_DIRECTORY = get_home_directory() / "dumps"

with DAG("export_cluster_alert"):

    @task
    def export_comments():
        return str(DUMP_DIRECTORY / "exported.csv")

    @task
    def send_alert(ti=None):
        return f"Run {ti.xcom_pull('microclust.load')} is ready"

    cluster_comments(export_comments(), merge="representatives", publish=False) >> send_alert()

with DAG("no_retries"):
    cluster_comments(
        str(DUMP_DIRECTORY / "comments.csv"), split_size=20, default_args={"retries": 0}
    )
