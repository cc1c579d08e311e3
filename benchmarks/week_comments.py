"""Generates the nights of `benchmarks.week`: real comments, and planted ones beside them."""

import tomllib
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import batched
from pathlib import Path
from random import Random
from typing import NamedTuple

import polars as pl

from benchmarks.inheritance import TEXTS as INHERITANCE_TEXTS
from benchmarks.planted import fill_contacts

TEXTS = tomllib.loads(Path(__file__).with_name("week.toml").read_text("utf-8"))
DAYS = [date(2026, 1, number) for number in range(1, 8)]
SECONDS_PER_DAY = 24 * 60 * 60
SPAM_KINDS = ["lone advert", "drip", "reworded", "hashtag", "nickname", "copy", "flood"]

# Counts are for one night, and for each campaign or account.
REWORDED_COUNT = 15
HASHTAG_COUNT = 5
NICKNAME_COUNT = 3
BOT_COUNT, COPY_COUNT = 4, 3
FLOOD_SIZE = 15
COMMENTARY_COUNT = 8
CROWD_SIZE = 12


class Comment(NamedTuple):
    kind: str
    text: str
    author: str | None = None
    """None for an account that posts nothing else."""
    nickname: str | None = None


def generate_nights(real: pl.DataFrame, night_size: int, seed: int) -> Iterator[pl.DataFrame]:
    """Yield id, day, kind, author, nickname, post, time and text for each of `DAYS`."""
    rng = Random(seed)
    real = real.select("author", "post", "text").sample(fraction=1, shuffle=True, seed=seed)
    is_remark = (
        pl.col("text").str.contains(r"^[\p{Han}，。！？]{16,60}$") & pl.col("text").is_unique()
    )
    remarks = iter(real.slice(len(DAYS) * night_size).filter(is_remark)["text"])
    campaigns = _create_campaigns(rng)
    originals: list[str] = []
    for index, day in enumerate(DAYS):
        # Bots copy the previous night's remarks or, on the first night, that morning's.
        new_originals = [next(remarks) for _ in range(BOT_COUNT * COPY_COUNT * (1 if index else 2))]
        originals += new_originals
        copies = [
            Comment("copy", originals.pop(0), f"bot {number}")
            for number in range(BOT_COUNT)
            for _ in range(COPY_COUNT)
        ]
        adverts = list(_generate_adverts(index, campaigns, remarks, rng))
        planted = [
            *(Comment("copied original", text) for text in new_originals),
            *adverts,
            *_generate_innocent_comments(adverts, remarks, rng),
            *copies,
        ]
        background = real.slice(index * night_size, night_size)
        yield _build_night(day, background, planted, rng)


def _create_campaigns(rng: Random) -> list[dict[str, str]]:
    """Return the contacts of each campaign that lasts the week."""
    return [
        {
            "id": "".join(rng.choices("bcdfghjkmnpqrstwxz", k=5)) + str(rng.randrange(100, 999)),
            "number": str(rng.randrange(10**8, 10**9)),
        }
        for _ in TEXTS["reworded"] + TEXTS["hashtags"] + TEXTS["nicknames"]
    ]


def _generate_adverts(
    night_index: int, campaigns: list[dict[str, str]], remarks: Iterator[str], rng: Random
) -> Iterator[Comment]:
    contacts = iter(campaigns)
    for template in TEXTS["lone_adverts"][night_index :: len(DAYS)]:
        yield Comment("lone advert", fill_contacts(template, rng))
    for number, text in enumerate(TEXTS["drips"]):
        yield Comment("drip", text, f"dripper {number}")
    for slots, contact in zip(TEXTS["reworded"], contacts, strict=False):
        for _ in range(REWORDED_COUNT):
            yield Comment("reworded", "，".join(map(rng.choice, slots)).format_map(contact))
    for hashtag, contact in zip(TEXTS["hashtags"], contacts, strict=False):
        for _ in range(HASHTAG_COUNT):
            yield Comment("hashtag", hashtag.format_map(contact) + next(remarks))
    for nickname, contact in zip(TEXTS["nicknames"], contacts, strict=False):
        for _ in range(NICKNAME_COUNT):
            yield Comment("nickname", next(remarks), nickname=nickname.format_map(contact))
    floods = list(batched(TEXTS["floods"], len(TEXTS["floods"]) // len(DAYS), strict=True))
    for number, template in enumerate(floods[night_index]):
        text, account_count = fill_contacts(template, rng), rng.randint(1, 3)
        for index in range(FLOOD_SIZE):
            yield Comment("flood", text, f"flooder {night_index}.{number}.{index % account_count}")


def _generate_innocent_comments(
    adverts: list[Comment], remarks: Iterator[str], rng: Random
) -> Iterator[Comment]:
    quotable = [advert.text for advert in adverts if advert.kind != "nickname"]
    for advert in rng.sample(quotable, COMMENTARY_COUNT):
        template = rng.choice(INHERITANCE_TEXTS["commentary"])
        yield Comment("commentary", template.replace("{advert}", advert))
    for _ in range(CROWD_SIZE):
        yield Comment("crowd", TEXTS["appeal"])
        yield Comment("crowd", TEXTS["meme"])
        yield Comment("crowd", f"{next(remarks)} {TEXTS['news_link']}")


def _build_night(
    day: date, background: pl.DataFrame, planted: list[Comment], rng: Random
) -> pl.DataFrame:
    def draw_time(kind: str) -> datetime:
        start, stop = {"copied original": (0, 0.5), "copy": (0.5, 1)}.get(kind, (0, 1))
        seconds = int(rng.uniform(start, stop) * SECONDS_PER_DAY)
        return datetime.combine(day, time()) + timedelta(seconds=seconds)

    posts = background["post"].drop_nulls().to_list()
    schema = dict.fromkeys(Comment._fields, pl.String)
    planted_frame = pl.DataFrame(planted, schema, orient="row").with_columns(
        pl.col("author").fill_null(pl.format(f"user {day}/{{}}", pl.int_range(pl.len()))),
        post=pl.Series(rng.choices(posts, k=len(planted))),
    )
    night = pl.concat(
        [background.with_columns(kind=pl.lit("background")), planted_frame], how="diagonal"
    )
    return (
        night.with_columns(time=pl.Series(map(draw_time, night["kind"])), day=day)
        .sort("time", maintain_order=True)
        .with_columns(id=pl.format(f"{day}/{{}}", pl.int_range(pl.len())))
    )
