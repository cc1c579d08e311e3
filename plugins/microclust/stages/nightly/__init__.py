"""The nightly pipeline: split → prepare ×N → filter ×N → exchange → link ×N → merge → load."""

from enum import StrEnum


class NightlyStage(StrEnum):
    """The stages in execution order. A value is a task id and a `run_timings.stage`."""

    SPLIT = "split"
    PREPARE = "prepare"
    FILTER = "filter"
    EXCHANGE = "exchange"
    LINK = "link"
    MERGE = "merge"
    LOAD = "load"


CLUSTERING_STAGES = tuple(NightlyStage)[1:-1]
"""The stages between split and load, which use only the workspace."""
