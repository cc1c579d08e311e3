"""Parsing the Variable `microclust_machines`, and choosing the backend and the machine."""

import json
import re

import pytest

from microclust import MicroclustError
from microclust.orchestration.backends import (
    get_operator_class,
    load_machines,
    parse_machines,
)
from microclust.orchestration.backends.base import get_failover_order


def make_ssh_entry(conn_id, **fields):
    return {"kind": "ssh", "conn_id": conn_id, **fields}


@pytest.mark.parametrize(
    ("value", "expected_message"),
    [
        ("a, b", "is not JSON"),
        ("[]", "must be a list"),
        ('{"kind": "local"}', "must be a list"),
        ('["a"]', 'Entry 1 of microclust_machines, "a": An entry must be an object'),
        ('[{"kind": "shh"}]', "must be one of local, ssh, kubernetes"),
        ('[{"kind": ["ssh"]}]', "must be one of"),
        ('[{"kind": "ssh"}]', "conn_id: Field required"),
        ('[{"kind": "ssh", "conn": "a"}]', "Did you mean"),
        ('[{"kind": "local", "count": 0}]', "count"),
        ('[{"kind": "local", "count": 1024}, {"kind": "local"}]', "at most 1024"),
        (json.dumps([{"kind": "local"}, make_ssh_entry("a")]), "one kind, and entry 1 is local"),
        (json.dumps([make_ssh_entry("missing")]), "Add the Airflow connection 'missing'"),
    ],
)
def test_invalid_variable_raises_at_run_time_but_not_at_dag_parse_time(
    monkeypatch, value, expected_message
):
    monkeypatch.setenv("AIRFLOW_VAR_MICROCLUST_MACHINES", value)
    with pytest.raises(MicroclustError, match=re.escape(expected_message)):
        load_machines()
    assert get_operator_class()


def test_ssh_entries_select_the_ssh_operator(monkeypatch):
    from airflow.providers.ssh.operators.ssh import SSHOperator

    assert not issubclass(get_operator_class(), SSHOperator)
    monkeypatch.setenv("AIRFLOW_VAR_MICROCLUST_MACHINES", json.dumps([make_ssh_entry("a")]))
    assert issubclass(get_operator_class(), SSHOperator)


def test_failover_order_rotates_by_one_machine_per_retry():
    entries = [make_ssh_entry("a"), make_ssh_entry("b", count=2), make_ssh_entry("c")]
    a, b, c = parse_machines(json.dumps(entries))
    orders = [get_failover_order([a, b, b, c], 1, try_number) for try_number in (1, 2, 3, 4)]
    assert orders == [[b, c, a], [c, a, b], [a, b, c], [b, c, a]]
