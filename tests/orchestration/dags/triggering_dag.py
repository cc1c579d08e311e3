"""A user's DAG that triggers the nightly DAG at 00:30, before that day's scheduled time."""

from airflow.providers.standard.operators.trigger_dagrun import TriggerDagRunOperator
from airflow.sdk import DAG

TRIGGER_TIME = "2026-01-06T00:30:00+08:00"

with DAG("trigger_after_export"):
    TriggerDagRunOperator(
        task_id="trigger",
        trigger_dag_id="microclust_nightly",
        logical_date=TRIGGER_TIME,
        run_after=TRIGGER_TIME,
    )
