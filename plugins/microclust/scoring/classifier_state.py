"""What scoring needs to know about the classifier, apart from its predictions."""

from typing import NamedTuple


class ClassifierState(NamedTuple):
    """Each field becomes a constant feature column."""

    rule_trust: float = 1.0
    is_trained: bool = False
    is_supervised: bool = False
    has_imported_labels: bool = False


UNTRAINED = ClassifierState()
