"""Generate synthetic spam campaigns and benign crowds, to plant among real comments.

planted.toml was written alongside the score's phrases, which biases it. So both kinds of group are
also generated from real texts: adverts, and comments that a crowd then copies.
"""

import tomllib
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from typing import Any

import polars as pl

from benchmarks.obfuscations import OBFUSCATIONS, obfuscate_text

type Row = dict[str, Any]

DAY = datetime(2026, 1, 1)
MINUTES_PER_DAY = 24 * 60
TEMPLATES = tomllib.loads(Path(__file__).with_name("planted.toml").read_text("utf-8"))
CROWD_SUFFIXES = ["", "", "", "!", "！！", "。", "…", " [心]", " 😭", " +1"]
TYPO_PROBABILITY = 0.1
DOUBLE_POST_PROBABILITY = 0.03


def generate_planted_comments(
    adverts: list[str], benign_texts: list[str], posts: list[str], seed: int
) -> pl.DataFrame:
    """Return the columns group, is_spam, kind, author, post, time and text."""
    rng = Random(seed)
    campaigns = [("synthetic", text) for text in TEMPLATES["adverts"]]
    campaigns += [("real", text + rng.choice(["{chat}", " {site}", "{phone}"])) for text in adverts]
    crowds = [(kind, text) for kind, texts in TEMPLATES["crowds"].items() for text in texts]
    crowds += [("real", text) for text in benign_texts]

    rows: list[Row] = []
    for is_spam, templates in (True, campaigns), (False, crowds):
        generate_group = generate_campaign if is_spam else generate_crowd
        for kind, template in templates:
            labels = {"group": len(rows), "is_spam": is_spam, "kind": kind}
            rows += [labels | row for row in generate_group(template, posts, rng)]
    return pl.DataFrame(rows)


def fill_contacts(template: str, rng: Random) -> str:
    name = "".join(rng.choices("bcdfghjkmnpqrstwxz", k=4)) + str(rng.randrange(10, 999))
    if template.isascii():
        phone = f"call +1 {rng.randrange(200, 999)} 555 01{rng.randrange(100):02}"
    else:
        phone = f"电话1{rng.randrange(3 * 10**9, 9 * 10**9)}"
    chat = rng.choice([f"加微信{name}", f"薇❤{name}", f"扣扣{rng.randrange(10**8, 10**9)}"])
    site = rng.choice([f"{name}.com", f"www.{name}.net", f"http://bit.ly/{name}"])
    return template.replace("{chat}", chat).replace("{phone}", phone).replace("{site}", site)


def generate_campaign(template: str, posts: list[str], rng: Random) -> Iterator[Row]:
    """Yield copies with 1 to 3 obfuscations and 1 or 3 contacts, from few or many accounts."""
    size = rng.choice([5, 10, 20, 40, 80])
    account_count = rng.choice([1, 3, size // 2, size])
    obfuscations = rng.sample(OBFUSCATIONS, rng.randint(1, 3))
    texts = [fill_contacts(template, rng) for _ in range(rng.choice([1, 1, 1, 3]))]
    target_posts = rng.sample(posts, rng.choice([1, size, size]))
    for row in generate_metadata(size, account_count, target_posts, rng):
        yield row | {"text": obfuscate_text(rng.choice(texts), obfuscations, rng)}


def generate_crowd(template: str, posts: list[str], rng: Random) -> Iterator[Row]:
    """Yield copies from distinct accounts, some with a dropped character or posted twice."""
    text = fill_contacts(template, rng)
    size = rng.choice([5, 20, 80, 300])
    target_posts = rng.sample(posts, rng.choice([1, 1, 3, size]))
    for row in generate_metadata(size, size, target_posts, rng):
        dropped_index = rng.randrange(len(text)) if rng.random() < TYPO_PROBABILITY else len(text)
        variant = text[:dropped_index] + text[dropped_index + 1 :] + rng.choice(CROWD_SUFFIXES)
        copy_count = 2 if rng.random() < DOUBLE_POST_PROBABILITY else 1
        yield from [row | {"text": variant}] * copy_count


def generate_metadata(
    size: int, account_count: int, posts: list[str], rng: Random
) -> Iterator[Row]:
    """Yield the author, post and time of `size` comments within one time window."""
    window_minutes = rng.choice([15, 120, MINUTES_PER_DAY])
    window_start = DAY + timedelta(minutes=rng.uniform(0, MINUTES_PER_DAY - window_minutes))
    first_account = rng.getrandbits(48)
    for index in range(size):
        yield {
            "author": f"u{first_account + index % account_count:x}",
            "post": rng.choice(posts),
            "time": window_start + timedelta(minutes=rng.uniform(0, window_minutes)),
        }
