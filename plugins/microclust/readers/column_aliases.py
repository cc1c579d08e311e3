"""The column names that exports use for each role."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import product
from typing import Literal
from unicodedata import normalize

type Role = Literal["text", "id", "author", "post", "time", "nickname", "link", "staff"]


def _join_pairs(prefixes: str, suffixes: str) -> str:
    return " ".join(map("".join, product(prefixes.split(), suffixes.split())))


_ACCOUNTS = (
    "user author commenter commentauthor commentuser reviewer account member owner from sender "
    "creator userinfo 用户 评论者 评论人 评论用户 作者 账号 会员 买家 用戶 評論者"
)
_ACCOUNT_NAMES = (
    _join_pairs(_ACCOUNTS, "name username login screenname uniqueid 名 名称 账号") + " screenname"
)
_NICKNAMES = (
    _join_pairs(_ACCOUNTS, "nickname nick uname displayname 昵称")
    + " nickname nick uname displayname 昵称 暱稱"
)
_POSTS = (
    "post article note aweme video weibo status thread story topic item product goods page media "
    "submission link 微博 文章 帖子 视频 笔记 作品 新闻 商品 主题 动态 貼文 影片"
)

# For each role, groups of normalized names, in descending order of confidence.
ALIASES: dict[Role, list[str]] = {
    "text": [
        _join_pairs("comment review reply", "text content body message")
        + " "
        + _join_pairs("评论 评价 留言 弹幕 評論", "内容 正文 文本 详情 內容"),
        "textraw rawtext textoriginal fulltext",
        "text content comment body message review textdisplay contentmessage contenttext "
        "contentrendered messagetext 评论 内容 文本 正文 评价 留言 弹幕 評論 內容",
        "comments texts contents reviews msg reply tweet sentence 回复 回复内容 消息 短评",
    ],
    "id": [
        "commentid cid coid dmid rpid reviewid replyid 评论id 评论编号 评价id 留言id 評論id",
        "idstr",
        "id",
        "pid tid objectid uuid 编号 編號",
    ],
    "author": [
        _join_pairs(_ACCOUNTS, "id uid mid idstr channelid 编号") + " uid midhash",
        _ACCOUNT_NAMES,
        _ACCOUNTS,
        _NICKNAMES,
        _join_pairs(_ACCOUNTS, "info 信息 資訊"),
    ],
    "post": [
        _join_pairs(_POSTS + " commentpost", "id 编号") + " oid bvid aid",
        _join_pairs(_POSTS, "key slug") + " contentid objectpk",
        _join_pairs(_POSTS, "url 链接") + " post article video thread 文章 帖子 视频",
        _join_pairs(_POSTS, "title 标题") + " mid",
    ],
    "time": [
        _join_pairs("comment review 评论 评价 留言 評論", "time 时间 時間") + " insertedat",
        _join_pairs("create created post posted publish published pub", "at time on utc datetime")
        + " ctime creationtime timeparsed dateline"
        + " 发布时间 发表时间 创建时间 發布時間 發佈時間",
        "timestamp datetime created published posted ts 时间戳",
        "time 时间 時間",
        _join_pairs("comment review create created creation post publish pub", "date")
        + " date 日期 评论日期 发布日期",
    ],
}
# These describe the author, and are inferred only among the columns that the other roles leave.
PROFILE_ALIASES: dict[Role, list[str]] = {
    "nickname": [_NICKNAMES, _ACCOUNT_NAMES, _ACCOUNTS],
    "link": [
        _join_pairs(_ACCOUNTS, "url link website site homepage 主页 网址 网站")
        + " profileurl profilelink website homepage 个人主页 个人网站"
    ],
    "staff": [
        _join_pairs("is authoris useris", "staff admin moderator uploader creator owner op")
        + " isup isauthor 是否作者 是否博主 是否up主 是否管理员"
    ],
}
COLUMN_ROLES = (*ALIASES, *PROFILE_ALIASES)
# The comment's id on some sites, and the id of its post or parent on others.
AMBIGUOUS_ID_NAMES = ("cid", "tid", "pid", "objectid", "postid", "postkey")
_ROLE_AND_RANK_BY_ALIAS = {
    alias: (role, rank)
    for role, groups in ALIASES.items()
    for rank, group in enumerate(groups)
    for alias in group.split()
}
# Objects that only wrap a comment's fields, so that `snippet.textOriginal` is `textOriginal`.
_WRAPPER = re.compile(
    r"data|snippet|toplevelcomment|comment|attributes|fields|node|_source|payload|value|\$\w+",
    re.IGNORECASE,
)
# Words that do not change the role: "belonging to", a time zone, or a note in parentheses.
_QUALIFIER = re.compile(r"(?i)^(?:所属|所屬|对应|所在)|[\W_]?(?:gmt|utc)$|[(（][^(（]*[)）]\s*$")


def normalize_column_name(name: str) -> str:
    """Remove differences of case, width, spacing and punctuation."""
    return re.sub(r"[\W_]", "", normalize("NFKC", name).casefold())


@lru_cache(maxsize=4096)
def infer_column_role(name: str) -> tuple[Role, int] | None:
    """Return the role that `name` suggests and its rank. A lower rank is more certain."""
    unwrapped = "".join(key for key in name.split(".") if not _WRAPPER.fullmatch(key))
    for variant in map(normalize_column_name, (name, unwrapped, _QUALIFIER.sub("", name))):
        if variant in _ROLE_AND_RANK_BY_ALIAS:
            return _ROLE_AND_RANK_BY_ALIAS[variant]
    return None


def rank_candidates(names: Iterable[str], role: Role) -> dict[str, int]:
    """Return the rank of each name that suggests `role`, the most certain first."""
    if role in PROFILE_ALIASES:
        return _rank_profile_candidates(list(names), role)
    matches = {name: match for name in names if (match := infer_column_role(name))}
    ranks = {name: rank for name, (name_role, rank) in matches.items() if name_role == role}
    return dict(sorted(ranks.items(), key=lambda item: item[1]))


def _rank_profile_candidates(names: list[str], role: Role) -> dict[str, int]:
    normalized = {name: normalize_column_name(name) for name in names}
    groups = [group.split() for group in PROFILE_ALIASES[role]]
    # `link` is the author's site beside `nick`, as in Valine and Waline. Elsewhere it is a page.
    if role == "link" and "nick" in normalized.values():
        groups.append(["link"])
    return {
        name: rank
        for rank, group in enumerate(groups)
        for name in names
        if normalized[name] in group
    }


def is_utc_column(name: str) -> bool:
    """Whether `name`, like `comment_date_gmt`, says that times without an offset are in UTC."""
    return normalize_column_name(name).endswith(("gmt", "utc"))
