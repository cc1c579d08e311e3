"""A user's DAG that reads a signed URL, from a Variable whose name makes Airflow mask it."""

from airflow.sdk import DAG

from microclust.orchestration.nightly import cluster_comments

with DAG("signed_url"):
    cluster_comments("{{ var.value.dump_secret }}", merge="representatives")
