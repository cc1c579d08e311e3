"""Lists of well-known domains, and the registrable domain of a host."""

import re
from functools import cache

import polars as pl
from publicsuffixlist import PublicSuffixList

SHORTENER_DOMAINS = """
    adf.ly adfoc.us amzn.to b23.tv bc.vc bit.do bit.ly bitly.com buff.ly clck.ru cutt.ly dwz.cn
    fb.me goo.gl is.gd j.mp linkbucks.com linktr.ee lnkd.in mrw.so ouo.io ow.ly rb.gy rebrand.ly
    s.id sh.st shorturl.at sina.lt sourl.cn suo.im t.cn t.co t.ly tb.cn tiny.cc tinyurl.com u.nu
    url.cn v.gd
""".split()  # noqa: SIM905

# URLs on these domains open a chat or join a group, so they are equivalent to a chat id.
CHAT_DOMAINS = "discord.gg line.me m.me t.me telegram.me wa.me whatsapp.com".split()  # noqa: SIM905

# Sites that host user pages. The URL identifies the owner; the domain does not.
SHARED_DOMAINS = """
    163.com 1688.com 58.com aliexpress.com amazon.cn amazon.co.uk amazon.com apple.com baidu.com
    bandcamp.com bilibili.com change.org csdn.net dailymotion.com discord.com douban.com douyin.com
    dropbox.com ebay.co.uk ebay.com etsy.com facebook.com fb.com fiverr.com flickr.com forms.gle
    github.com gmail.com gofundme.com google.com hexun.com ifeng.com imgur.com indiegogo.com
    instagram.com iqiyi.com jd.com jianshu.com kickstarter.com kuaishou.com lanzou.com linkedin.com
    mediafire.com medium.com mega.nz myspace.com onlyfans.com pastebin.com patreon.com paypal.me
    pinduoduo.com pinterest.com qq.com quark.cn reddit.com reverbnation.com sina.cn sina.com.cn
    snapchat.com sohu.com soundcloud.com spotify.com substack.com taobao.com teespring.com
    tiktok.com tmall.com toutiao.com tudou.com tumblr.com twitch.tv twitter.com vimeo.com vk.com
    webs.com weebly.com weibo.cn weibo.com weidian.com wikipedia.org wix.com wordpress.com x.com
    xiaohongshu.com youku.com youtu.be youtube.com zhihu.com
""".split()  # noqa: SIM905

# Free hosting suffixes that the Public Suffix List lacks, such as co.cc and eu.pn.
_UNLISTED_SUFFIX = re.compile(
    r"(?:^|\.)((?:co|eu|me|us|info)\.[a-z]{2}|blogspot(?:\.[a-z]+){1,3})$"
)
_IP_ADDRESS = re.compile(r"[0-9.]+")


def get_registered_domain(host: pl.Expr) -> pl.Expr:
    """Return the registrable domain of a lower-case `host`: its public suffix and one more label.

    Subdomains are dropped because they cost a spammer nothing to change. An IP address, or a host
    that is itself a public suffix, is returned unchanged.
    """
    return host.map_batches(_map_registered_domains, pl.String, is_elementwise=True)


def has_public_suffix(hosts: pl.Series) -> pl.Series:
    """Return whether each lower-case host is a name under a suffix in the Public Suffix List."""
    suffix_list = _load_public_suffix_list()
    return hosts.is_in(
        [host for host in hosts.unique() if suffix_list.privatesuffix(host, accept_unknown=False)]
    )


def _map_registered_domains(hosts: pl.Series) -> pl.Series:
    distinct_hosts = hosts.drop_nulls().unique()
    domains = pl.Series(map(_find_registered_domain, distinct_hosts), dtype=pl.String)
    return hosts.replace(distinct_hosts, domains)


def _find_registered_domain(host: str) -> str:
    if _IP_ADDRESS.fullmatch(host):
        return host
    suffix = _load_public_suffix_list().publicsuffix(host) or ""
    if unlisted := _UNLISTED_SUFFIX.search(host):
        suffix = max(suffix, unlisted[1], key=len)
    label_count = len(suffix.split(".")) + 1
    return ".".join(host.split(".")[-label_count:])


@cache
def _load_public_suffix_list() -> PublicSuffixList:
    return PublicSuffixList()
