"""The topics pipeline: split → canopies ×N → start → (assign ×N → update)* → load."""

from enum import StrEnum


class TopicStage(StrEnum):
    """The stages in execution order. A value is a task id behind the prefix `topics.`."""

    SPLIT = "topics.split"
    CANOPIES = "topics.canopies"
    START = "topics.start"
    ASSIGN = "topics.assign"
    UPDATE = "topics.update"
    LOAD = "topics.load"


INITIALIZATION_STAGES = (TopicStage.CANOPIES, TopicStage.START)
"""The stages that choose the initial centroids."""

ROUND_STAGES = (TopicStage.ASSIGN, TopicStage.UPDATE)
"""One round of k-means, repeated until convergence or `max_rounds`."""
