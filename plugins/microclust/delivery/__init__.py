"""Delivers the action feed to sites, at least once and in order. Nothing here imports Airflow.

`planning` decides which actions to send, `delivery_log` stores that, and `sending` passes them to a
`Destination`.
"""
