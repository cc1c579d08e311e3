"""The two pipelines, as functions from files to files that do not depend on Airflow.

A sharded stage runs once per shard, on any machine. The other stages run on the coordinator: the
Airflow worker or the command-line process.
"""
