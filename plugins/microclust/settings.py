"""Every setting, declared once. Flags, Airflow Params and validation come from these models."""

import codecs
import tomllib
from collections.abc import Hashable
from datetime import date, datetime, timedelta
from difflib import get_close_matches
from fractions import Fraction
from typing import Annotated, Any, Literal, Self, get_args
from zoneinfo import ZoneInfo

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic.fields import FieldInfo

from microclust.errors import MicroclustError
from microclust.paths import get_home_directory

Verdict = Literal["spam", "ok", "none"]
type Measure = Literal["words", "sounds"]

MAX_ROUNDS = 100
MAX_TOPICS = 200
MIN_DAY = date(1990, 1, 1)

CosineDistance = Annotated[float | None, Field(ge=0, le=2)]


def get_value_type(field: FieldInfo) -> Any:
    """Return `X` for a field of type `X` or `X | None`."""
    arguments = get_args(field.annotation)
    return arguments[0] if type(None) in arguments else field.annotation


def describe_valid_range(field: FieldInfo) -> str | None:
    """Return a phrase such as "a number from 0 to 1", or None unless `field` has a range."""
    value_type = get_value_type(field)
    if value_type is date:
        return f"a date as YYYY-MM-DD, from {MIN_DAY} to today"
    noun = {int: "an integer", float: "a number"}.get(value_type)
    bounds = {
        name: getattr(constraint, name)
        for constraint in field.metadata
        for name in ("ge", "le")
        if hasattr(constraint, name)
    }
    match bounds:
        case {"ge": minimum, "le": maximum}:
            return f"{noun} from {minimum} to {maximum}"
        case {"ge": minimum}:
            return f"{noun} of {minimum} or more"
    return None


class BaseSettingsModel(BaseModel):
    """A group of settings whose validation errors are user-facing messages."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @field_validator("*", mode="before")
    @classmethod
    def _reject_boolean_as_number(cls, value: Any, info: ValidationInfo) -> Any:
        """Pydantic would read True as 1."""
        field = cls.model_fields[str(info.field_name)]
        if isinstance(value, bool) and get_value_type(field) in (int, float):
            raise ValueError("a boolean is not a number")
        return value

    @classmethod
    def validate_values(cls, /, **values: Any) -> Self:
        """Validate `values`. A value of `None` selects the default."""
        if unknown_names := values.keys() - cls.model_fields.keys():
            name = min(unknown_names)
            nearest = get_close_matches(name, cls.model_fields, n=1, cutoff=0)[0]
            raise MicroclustError(f"Unknown setting {name!r}. Did you mean {nearest!r}?")
        try:
            return cls(**{name: value for name, value in values.items() if value is not None})
        except ValidationError as error:
            problems = (
                cls._format_problem(
                    ".".join(map(str, problem["loc"])), problem["msg"], problem["input"]
                )
                for problem in error.errors()
            )
            raise MicroclustError(f"Invalid setting. {'; '.join(problems)}") from None

    @classmethod
    def _format_problem(cls, name: str, message: str, value: object) -> str:
        problem = f"{name}: {message} (got {value!r})"
        valid_range = name in cls.model_fields and describe_valid_range(cls.model_fields[name])
        return f"{problem}. Use {valid_range}" if valid_range else problem

    @classmethod
    def load_with_defaults(cls, /, **values: Any) -> Self:
        """Validate `values`, with defaults from the site's `settings.toml`."""
        defaults = {
            name: value for name, value in load_site_defaults().items() if name in cls.model_fields
        }
        overrides = {
            name: defaults.get(name) if value is None else value for name, value in values.items()
        }
        return cls.validate_values(**defaults | overrides)

    def extract_group[M: BaseSettingsModel](self, model: type[M]) -> M:
        """Return the subset of these settings that the base class `model` declares."""
        return model(**{name: getattr(self, name) for name in model.model_fields})


class ReaderSettings(BaseSettingsModel):
    """How a dump is read."""

    encoding: str | None = Field(
        default=None, description="The dump's encoding. Detected if not given."
    )
    escapes: Literal["auto", "backslash", "none"] = Field(
        default="auto",
        description="Whether a CSV or TSV file has backslash escapes, as database exports do.",
    )
    text_column: str | None = Field(default=None, description="The column that holds the comment.")
    id_column: str | None = Field(
        default=None, description="The column that holds the comment's id."
    )
    author_column: str | None = Field(
        default=None, description="The column that holds the account."
    )
    post_column: str | None = Field(default=None, description="The column that holds the post.")
    time_column: str | None = Field(default=None, description="The column that holds the time.")
    nickname_column: str | None = Field(
        default=None, description="The column that holds the author's display name."
    )
    link_column: str | None = Field(
        default=None, description="The column that holds the link in the author's profile."
    )
    staff_column: str | None = Field(
        default=None,
        description="The column that is true for the site's staff or the post's creator.",
    )
    timezone: str = Field(
        default="Asia/Shanghai", description="The time zone of timestamps that have no offset."
    )

    @field_validator("encoding")
    @classmethod
    def _validate_encoding(cls, name: str | None) -> str | None:
        try:
            "".encode(name or "utf-8")  # Also rejects binary codecs such as base64.
            return name and codecs.lookup(name).name
        except LookupError:
            raise ValueError("no such encoding; try utf-8, gb18030 or utf-16") from None

    @field_validator("timezone")
    @classmethod
    def _validate_timezone(cls, name: str) -> str:
        try:
            return ZoneInfo(name).key
        except KeyError, OSError:
            raise ValueError("no such time zone; use a name such as Asia/Shanghai") from None


class VocabularySettings(BaseSettingsModel):
    """How text is segmented into words."""

    stop_words: tuple[str, ...] = Field(
        default=(), description="Words to ignore, in addition to the built-in list."
    )
    user_words: tuple[str, ...] = Field(default=(), description="Words to add to the dictionary.")


class SimilaritySettings(VocabularySettings):
    """When two texts match."""

    threshold: float = Field(
        default=0.5,
        ge=0.01,
        le=1,
        description="The minimum Jaccard similarity at which two texts match.",
    )
    measure: Literal["both", "words", "sounds"] = Field(
        default="both",
        description="words: word bigrams. sounds: pinyin trigrams. both: the higher similarity.",
    )
    min_length: int = Field(
        default=10,
        ge=1,
        description="A text with fewer characters (or words, or digits) matches only its copies.",
    )

    @property
    def measures(self) -> tuple[Measure, ...]:
        return ("words", "sounds") if self.measure == "both" else (self.measure,)

    @property
    def feature_key(self) -> Hashable:
        """A key that is equal for settings that produce the same features."""
        return self.measure, self.min_length, self.stop_words, self.user_words

    @property
    def threshold_ratio(self) -> tuple[int, int]:
        """The threshold as an integer ratio, because in floating point `ceil(0.55 * 100)` is 56."""
        return Fraction(self.threshold).limit_denominator(1_000_000).as_integer_ratio()


class PhraseSettings(BaseSettingsModel):
    """The site's changes to the built-in phrases."""

    phrases: tuple[str, ...] = Field(
        default=(), description="Soliciting phrases to add to the list."
    )
    ignore_phrases: tuple[str, ...] = Field(
        default=(), description="Built-in phrases to remove from the list."
    )


class MatchSettings(PhraseSettings, SimilaritySettings):
    """When two texts match and have the same role. Each verdict stores a copy of these."""


class SplitSettings(BaseSettingsModel):
    """How a dump is partitioned into splits."""

    split_size: int = Field(
        default=100_000, ge=1, description="The number of comments in each split file."
    )


class ClusteringSettings(SplitSettings, MatchSettings):
    """How matches become clusters."""

    grouping: Literal["tight", "chained"] = Field(
        default="tight",
        description="tight: every member matches its representative and has its role. "
        "chained: a whole family.",
    )
    merge: Literal["exact", "representatives"] = Field(
        default="exact",
        description="exact: as if every pair were compared. representatives: the patent's merge.",
    )
    min_size: int = Field(
        default=2, ge=1, description="The minimum number of comments in a cluster."
    )


class ScoringSettings(PhraseSettings):
    """The site's phrase lists and allow-lists, and the length of the queue."""

    allow_texts: tuple[str, ...] = Field(default=(), description="Texts that are never spam.")
    allow_authors: tuple[str, ...] = Field(
        default=(), description="Accounts that never count as evidence."
    )
    allow_domains: tuple[str, ...] = Field(
        default=(), description="Domains that never count as evidence."
    )
    max_borderline: int = Field(
        default=500,
        ge=0,
        description="The most lone comments to queue with a score under 50, highest first.",
    )


class DailyRunSettings(ReaderSettings):
    """A run on one day's dump."""

    day: date | None = Field(
        default=None,
        description="The day that labels the run; it filters nothing. Yesterday if not given.",
    )

    @field_validator("day", mode="before")
    @classmethod
    def _parse_compact_date(cls, day: Any) -> Any:
        """Pydantic would read 20261203 as a timestamp."""
        return date.fromisoformat(str(day)) if str(day).isdecimal() else day

    @classmethod
    def validate_values(cls, /, **values: Any) -> Self:
        """Also check the range of `day`. A model validator would repeat that on every machine."""
        settings = super().validate_values(**values)
        today = settings.get_today()
        if settings.day and not MIN_DAY <= settings.day <= today:
            message = f"out of range, since today is {today} in {settings.timezone}"
            problem = cls._format_problem("day", message, str(settings.day))
            raise MicroclustError(f"Invalid setting. {problem}")
        return settings

    def get_today(self) -> date:
        return datetime.now(ZoneInfo(self.timezone)).date()

    def get_yesterday(self) -> date:
        return self.get_today() - timedelta(days=1)

    def get_day(self) -> date:
        return self.day or self.get_yesterday()

    def fill_default_day(self) -> Self:
        """Return a copy with `day` set, so that a run that crosses midnight keeps one day."""
        return self.model_copy(update={"day": self.get_day()})


class TrainingSettings(ScoringSettings, DailyRunSettings):
    """The settings of `microclust train`."""


class Settings(ScoringSettings, DailyRunSettings, ClusteringSettings):
    """All settings of a nightly run."""

    audit_size: int = Field(
        default=20,
        ge=0,
        le=1000,
        description="The comments to sample for the audit: this many unflagged ones, and this many "
        "deleted automatically.",
    )
    max_memory_mb: int = Field(
        default=2000,
        ge=1000,
        description="The memory, in MB, that each stage aims to stay under. For a large night, "
        "a lower value makes more partitions.",
    )
    publish: bool = Field(
        default=True, description="Make this the day's current run. Otherwise store it as a trial."
    )
    min_comment_ratio: float = Field(
        default=0.5,
        ge=0,
        le=1,
        description="Store the run as a trial if it has less than this fraction of the comments "
        "of the run that it would replace.",
    )


class TopicModelSettings(BaseSettingsModel):
    """The parameters of canopy clustering and k-means."""

    k: int | None = Field(
        default=None,
        ge=1,
        le=MAX_TOPICS,
        description="The number of topics. Estimated if not given.",
    )
    seed: int = Field(
        default=0, ge=0, le=2**32 - 1, description="The same seed gives the same topics."
    )
    min_words: int = Field(
        default=3,
        ge=1,
        description="A comment with fewer distinct words is too short to have a topic.",
    )
    t1: CosineDistance = Field(
        default=None,
        description="The cosine distance within which a text joins a canopy. Give t2 too.",
    )
    t2: CosineDistance = Field(
        default=None,
        description="The distance within which a text seeds no canopy. Estimated if not given.",
    )
    t3: CosineDistance = Field(
        default=None, description="As t1, for merging the splits' canopies. Give t4 too."
    )
    t4: CosineDistance = Field(default=None, description="As t2, for merging the splits' canopies.")
    weighted: bool = Field(default=True, description="Learn each topic's attribute weights.")
    max_rounds: int = Field(
        default=20, ge=1, le=MAX_ROUNDS, description="The maximum number of rounds of k-means."
    )
    tolerance: float = Field(
        default=0.0003,
        ge=0,
        le=1,
        description="Stop once a round lowers the objective by less than this fraction.",
    )

    @model_validator(mode="after")
    def _validate_threshold_pairs(self) -> Self:
        for names in (("t1", "t2"), ("t3", "t4")):
            loose, tight = (getattr(self, name) for name in names)
            if (loose is None) != (tight is None):
                raise MicroclustError("Invalid setting. Give {} and {} together.".format(*names))
            if loose is not None and loose < tight:
                raise MicroclustError("Invalid setting. {} must be at least {}.".format(*names))
        return self


def load_site_defaults() -> dict[str, Any]:
    """Return the validated contents of `$MICROCLUST_HOME/settings.toml`, if it exists."""
    path = get_home_directory() / "settings.toml"
    if not path.exists():
        return {}
    try:
        values = tomllib.loads(path.read_text("utf-8-sig"))
        topic_names = values.keys() & TopicModelSettings.model_fields.keys()
        Settings.validate_values(**{name: values[name] for name in values.keys() - topic_names})
        TopicModelSettings.validate_values(**{name: values[name] for name in topic_names})
    except (ValueError, MicroclustError) as error:
        raise MicroclustError(f"{path}: {error}") from None
    return values
