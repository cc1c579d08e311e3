"""The settings of a topics run."""

from microclust.settings import (
    DailyRunSettings,
    SplitSettings,
    TopicModelSettings,
    VocabularySettings,
)


class TopicSettings(TopicModelSettings, DailyRunSettings, SplitSettings, VocabularySettings):
    """All settings of a topics run."""
