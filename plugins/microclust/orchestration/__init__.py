"""The pipelines as Airflow tasks, on local, SSH or Kubernetes machines.

Airflow parses DAG files often, so Polars, numba and the store are imported only in task bodies.
"""
