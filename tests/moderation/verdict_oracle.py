"""The verdict rules in plain Python, one comment at a time, over texts with known relations."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

CONTACT = "abc_8899"
ADVERT = f"专业代开各类正规发票点数优惠验证后付款欢迎咨询 加微信 {CONTACT}"
ADVERT_VARIANT = f"囧{ADVERT}"
WARNING = f"骗子！大家别信：{ADVERT}"
REMARK = "这首歌陪我走过了高三那年最难熬的每一个夜晚真的很怀念"
REMARK_VARIANT = f"{REMARK}囧"
REMARK_WITH_CONTACT = f"{REMARK} 加微信 {CONTACT}"
STOCK_PHRASE = "好听"
TEXTS = [ADVERT, ADVERT_VARIANT, WARNING, REMARK, REMARK_VARIANT, REMARK_WITH_CONTACT, STOCK_PHRASE]
ANONYMOUS = "匿名用户"

# Nominal similarities between a judged text and another text in its role. Only the order matters.
_SIMILARITIES = {
    (ADVERT, ADVERT_VARIANT): 0.9,
    (ADVERT_VARIANT, ADVERT): 0.9,
    (REMARK, REMARK_VARIANT): 0.9,
    (REMARK_VARIANT, REMARK): 0.9,
}
# A text that was judged spam also covers a shorter copy with all of its contacts.
_SPAM_SIMILARITIES = _SIMILARITIES | {(WARNING, ADVERT): 0.7, (WARNING, ADVERT_VARIANT): 0.7}


class Comment(NamedTuple):
    day: int
    author: str
    text: str

    @property
    def comment_id(self):
        """Unique within a day, and reused on other days."""
        return f"{self.author}-{TEXTS.index(self.text)}"


@dataclass(kw_only=True)
class Verdict:
    value: str
    source: str
    """comment, account, direct or contact."""
    subject: object
    """A `Comment`, an author, a campaign id or a contact."""
    day: int | None = None
    members: frozenset[Comment] = frozenset()
    text: str | None = None
    threshold: float | None = None
    verdict_id: int | None = None

    def has_author(self, author):
        return author != ANONYMOUS and author in {member.author for member in self.members}


def resolve_comment(comment, history):
    """Return the deciding verdict and its source. `history` has no undone verdict, oldest first."""
    on_clusters = [verdict for verdict in history if verdict.source == "direct"]
    direct = _get_last(
        verdict
        for verdict in on_clusters
        if comment in verdict.members and not _is_withdrawn(verdict, on_clusters)
    )
    account = find_last_verdict(history, "account", comment.author)
    if comment.author == ANONYMOUS or (account and comment.day < account.day):
        account = None
    carries_contact = CONTACT in comment.text and comment.text != WARNING
    candidates = {
        "comment": find_last_verdict(history, "comment", comment),
        "account": account,
        "direct": direct,
        "contact": find_last_verdict(history, "contact", CONTACT) if carries_contact else None,
        "inherited": _find_inherited(comment, on_clusters, direct.verdict_id if direct else 0),
    }
    for source, verdict in candidates.items():
        if verdict and verdict.value != "none":
            return verdict, source
    return None, None


def list_cluster_verdicts(member_values):
    """Return the values that a cluster may show: its majority's, or either one in a covered tie."""
    counts = Counter(member_values)
    if majority := [value for value, count in counts.items() if 2 * count > len(member_values)]:
        return majority
    return [None] if None in counts else list(counts)


def find_last_verdict(history, source, subject):
    return _get_last(v for v in history if (v.source, v.subject) == (source, subject))


def _get_last(verdicts):
    return max(verdicts, key=lambda verdict: verdict.verdict_id, default=None)


def _list_later_changes(verdict, on_clusters):
    return [
        v for v in on_clusters if v.verdict_id > verdict.verdict_id and v.value != verdict.value
    ]


def _is_withdrawn(verdict, on_clusters):
    return any(
        later.value == "none"
        and (later.subject == verdict.subject or _has_representative(later, verdict))
        for later in _list_later_changes(verdict, on_clusters)
    )


def _has_representative(later, verdict):
    return any((member.day, member.text) == (verdict.day, verdict.text) for member in later.members)


def _is_active(verdict, on_clusters):
    is_superseded = any(
        _has_representative(later, verdict) for later in _list_later_changes(verdict, on_clusters)
    )
    return verdict.value != "none" and not is_superseded and not _is_withdrawn(verdict, on_clusters)


def _get_similarity(verdict, text):
    similarities = _SPAM_SIMILARITIES if verdict.value == "spam" else _SIMILARITIES
    return 1 if text == verdict.text else similarities.get((verdict.text, text), 0)


def _is_restricted(verdict):
    authors = {member.author for member in verdict.members}
    is_repeated = len(verdict.members) >= 2 * len(authors) and ANONYMOUS not in authors
    is_about_accounts = verdict.text == STOCK_PHRASE or is_repeated
    return verdict.value == "spam" and CONTACT not in verdict.text and is_about_accounts


def _find_inherited(comment, on_clusters, withdrawal_id):
    covering = [
        verdict
        for verdict in on_clusters
        if verdict.verdict_id > withdrawal_id
        and _is_active(verdict, on_clusters)
        and _get_similarity(verdict, comment.text) >= verdict.threshold
        and (not _is_restricted(verdict) or verdict.has_author(comment.author))
    ]
    if not any(verdict.value == "spam" or verdict.day <= comment.day for verdict in covering):
        return None
    if all(verdict.value == "ok" for verdict in covering):
        covering = [verdict for verdict in covering if verdict.day <= comment.day]
    similarity = max(_get_similarity(verdict, comment.text) for verdict in covering)
    closest = [v for v in covering if _get_similarity(v, comment.text) == similarity]
    winner = _get_last(closest)
    is_conflict = (
        winner.value == "spam"
        and CONTACT not in winner.text
        and not winner.has_author(comment.author)
        and any(verdict.value == "ok" for verdict in closest)
    )
    return None if is_conflict else winner
