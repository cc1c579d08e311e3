from unittest.mock import Mock

from benchmarks.interface_operations import OPERATIONS, find_untimed_interfaces
from microclust.review.app import create_app


def test_interface_benchmark_has_an_operation_for_each_command_and_route():
    app = create_app(Mock(), lambda: None)
    assert find_untimed_interfaces(app, OPERATIONS) == []

    omitted = ("top", "GET /audit", "POST /api/v1/runs/")
    operations = [operation for operation in OPERATIONS if not operation.startswith(omitted)]
    assert find_untimed_interfaces(app, operations) == [
        "top",
        "topics",
        "GET /audit",
        "POST /api/v1/runs/{run_id}/publish",
    ]
