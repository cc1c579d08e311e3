"""Extracts URLs, domains and e-mail addresses."""

import polars as pl

from microclust.text.contacts.domains import (
    CHAT_DOMAINS,
    SHARED_DOMAINS,
    SHORTENER_DOMAINS,
    get_registered_domain,
    has_public_suffix,
)

# An ASCII word boundary. Unlike \b, it matches between a Chinese character and a letter, and it
# is much faster.
BOUNDARY = r"(?-u:\b)"

UNAMBIGUOUS_TLDS = (
    "com|net|org|edu|gov|info|biz|cn|cc|hk|tw|jp|kr|uk|ru|br|tk|ml|ga|cf|gq|pw|ws|tv|io|ly|gg|nz"
    "|xyz|top|vip|icu|ltd|mobi|wang|xin|club|shop|site|online|store|app|cyou|sbs|cfd|example"
)
# These are also words, which can follow a full stop with no space ("great.me too").
AMBIGUOUS_TLDS = (
    "me|co|us|in|la|to|be|de|eu|fr|ca|au|im|ai|pro|fun|win|bet|one|ink|red|live|link|work|tech"
    "|asia|life|news|blog|cloud|click|space|world|today|website|dev"
)
# The only top-level domains, besides com, that are accepted after an obfuscated dot.
OBFUSCATED_TLDS = "net|org|info|cn|cc|xyz|top|vip"
COM = "c ?[o0] ?m"
OBFUSCATED_DOT = r" ?(?:[点。丶·•]|[(\[{<【] ?(?:dot|点|\.) ?[)\]}>】]) ?| dot | \. ?"

LABEL = "[a-z0-9][a-z0-9-]*"
LABELS = rf"(?:{LABEL}\.)+"
SPACED_LETTERS = "(?:(?:[a-z0-9] ){3,30})?"
IP = r"(?:[0-9]{1,3}\.){3}[0-9]{1,3}"
PORT = "(?::[0-9]{2,5})?"
PATH = r"[/\\?][a-z0-9/\\?#&=%+~_.:;@!-]*"
ADDRESS = "(?i)" + "|".join(
    [
        rf"{BOUNDARY}[a-z0-9][a-z0-9._+-]{{0,40}}@{LABELS}[a-z]{{2,}}",
        rf"https?://(?:[a-z0-9.:_-]+@)?(?:{LABELS}[a-z][a-z0-9-]+|{IP}){PORT}(?:{PATH})?",
        rf"{BOUNDARY}www\.{LABELS}[a-z]{{2,}}{PORT}(?:{PATH})?",
        rf"{BOUNDARY}(?:{LABELS}[a-z]{{2}}|{IP}){PORT}/[a-z0-9][a-z0-9/?#&=%+~_.-]*",
        rf"{BOUNDARY}{SPACED_LETTERS}{LABELS}(?:{UNAMBIGUOUS_TLDS}|{AMBIGUOUS_TLDS}){BOUNDARY}(?:\.[a-z]{{2}}{BOUNDARY})?"
        rf"{PORT}(?:{PATH})?",
    ]
)
# Top-level domains that more often end a file name or an attribute in source code.
FILE_AND_CODE_SUFFIXES = (
    "md|py|sh|rs|pl|pm|so|ps|mk|ac|am|mm|sc|tf|bz|cab|zip|mov|java|map|name|data|date|new|next"
    "|open|read|run|save|show|style|call|target|search|play|total|select|host|properties"
)
# A host under any other suffix. It is matched in lower case only, unlike "Mr.Right".
OTHER_HOST = rf"(?:{LABEL}\.)+[a-z]{{2,}}"
OTHER_ADDRESS = rf"[A-Za-z0-9._-]*\.[a-z]{{2,}}{BOUNDARY}(?i:{PATH})?"
# These hosts do not resemble two words: the name has digits, or the suffix has two labels.
DISTINCTIVE_HOST = (
    r"(?:[a-z]{2}[0-9]{2,}[a-z]*|[0-9]{2}[a-z]{3,})\.[a-z]+$"
    r"|\.(?:com?|net|org)\.[a-z]{2}$"
)
# In Chinese text, or after an invitation, a host that resembles two words is an address.
ADDRESS_CONTEXT = (
    rf"[一-鿿]|(?i:{BOUNDARY}(?:visit|go to|website|site|url|link)[: ]+{LABEL}\.[a-z]{{2}})"
)
ADDRESS_PARTS = (
    r"(?i)^(?<scheme>https?://)?(?:(?<user>[^/\\?@]+)@)?(?<www>www\.)?(?<host>[a-z0-9.-]+)"
    r"(?::[0-9]+)?(?<path>.*)"
)
FALSE_POSITIVE_HOST = r"^(?:(?:asp|ado|vb|the|[^x])\.(?:net|com)|[0-9.]+\.(?:ml|in))$"
TRACKING_PARAMETER = r"(?:utm_[a-z]+|spm[a-z_]*|fbclid|gclid|igshid|si|feature|share_[a-z]+)=[^&]*"

# Matches raw text that may contain an address.
RAW_PREFILTER = (
    r"(?i-u:[a-z0-9] ?\. ?[a-z]{2}[/\\]|[a-z0-9]\.[a-z]{2}|dot[ )\]}>]*[cnoixtv]"
    r"|c ?0 ?m|c o m|watch\?v=)"
    rf"|[.．。点點丶·•][\s\p{{Cf}})\]}}>】）]*(?i-u:c[o0]m|{OBFUSCATED_TLDS}|ly)|\ufeff\."
)
# Matches every folded text that contains an address, however it is obfuscated.
FOLDED_PREFILTER = f"{RAW_PREFILTER}|/|&#|(?i-u:c ?o ?m|w ?w ?w)"

DEOBFUSCATION_RULES = {
    "&amp;": "&",
    "&#(?:x2f|47);": "/",
    # YouTube blocks URLs in comments, so authors post only the path.
    r"(?:^|[^a-z]/|[^a-z/])watch\?v=": " youtube.com/watch?v=",
    # w w w . e x a m p l e
    f"{BOUNDARY}w ?w ?w ?(?:[.。点]|dot) ?": "www.",
    rf"(?:{OBFUSCATED_DOT}|\.|dot ?| dot)(?:{COM}){BOUNDARY}|-c0m{BOUNDARY}": ".com",
    rf"(?:{OBFUSCATED_DOT})({OBFUSCATED_TLDS}){BOUNDARY}": ".$1",
    # "com" after a full stop may be Portuguese, so it must end the phrase or precede English.
    r"\. (com|net|org)( ?[^a-z0-9 À-ÿ]| *$| (?:and|for|to|now|it|is|if|you|the|i) )": ".$1$2",
    r" ?\. ?(ly|gl|cn) ?([/\\]) ?": ".$1$2",
    r"([a-z0-9])(?:点|\[\.\])([a-z0-9-]+\.)": "$1.$2",
    rf"(?: ?(?:[(\[{{](?:at|@)[)\]}}]|艾特) ?| @ |#)({LABELS}(?:com|net|org|cn))": "@$1",
    r" at ((?:gmail|hotmail|outlook|163|126|qq)\.com)": "@$1",
}


def deobfuscate_addresses(text: pl.Expr) -> pl.Expr:
    """Rewrite `example点com`, `example . c0m` and `me(at)example(dot)com` in standard form."""
    for pattern, replacement in DEOBFUSCATION_RULES.items():
        text = text.str.replace_all(f"(?i){pattern}", replacement)
    return text


def extract_addresses(texts: pl.DataFrame, masked_texts: pl.Series) -> pl.DataFrame:
    """Return `index`, `kind` and `value` for each address in `texts` (`index`, `text`).

    `masked_texts` are the same texts without the matches of `ADDRESS`.
    """
    rows = texts.select("index", has_context=pl.col("text").str.contains(ADDRESS_CONTEXT))
    common_matches, other_matches = (
        rows.with_columns(address=addresses).explode("address").drop_nulls()
        for addresses in (
            texts["text"].str.extract_all(ADDRESS),
            masked_texts.str.extract_all(OTHER_ADDRESS),
        )
    )
    matches = pl.concat([common_matches, _filter_other_addresses(other_matches)])
    return (
        matches.join(_parse_addresses(matches.select("address").unique()), on="address")
        .filter(pl.col("has_context") | ~pl.col("is_ambiguous"))
        .select("index", "kind", "value")
    )


def _filter_other_addresses(matches: pl.DataFrame) -> pl.DataFrame:
    """Keep the `OTHER_ADDRESS` matches that have a public suffix and are not prose or files."""
    address, host = pl.col("address"), pl.col("host")
    matches = matches.with_columns(host=address.str.extract(rf"^({OTHER_HOST})(?:$|[/\\?])"))
    matches = matches.drop_nulls().filter(
        ~host.str.contains(rf"\.(?:{FILE_AND_CODE_SUFFIXES})$"),
        host.str.contains(DISTINCTIVE_HOST)
        | (
            host.str.contains(r"[a-z0-9]{5}\.")
            & (pl.col("has_context") | address.str.contains("/."))
        ),
    )
    return matches.filter(has_public_suffix(matches["host"])).drop("host")


def _parse_addresses(addresses: pl.DataFrame) -> pl.DataFrame:
    """Return each address's `kind`, `value` and `is_ambiguous` (it may be two words)."""
    host, domain, path = pl.col("host"), pl.col("domain"), pl.col("path")
    address = pl.col("address").str.replace_all(" ", "", literal=True)
    parts = addresses.with_columns(address.str.extract_groups(ADDRESS_PARTS).struct.unnest())
    parts = parts.with_columns(host.str.to_lowercase(), _normalize_path(path))
    hosts = parts.select(host.unique()).with_columns(domain=get_registered_domain(host))

    is_email = pl.col("user").is_not_null() & pl.col("scheme").is_null()
    is_redirect = domain.is_in(SHORTENER_DOMAINS + CHAT_DOMAINS)
    is_page = (is_redirect | domain.is_in(SHARED_DOMAINS)) & ((path != "") | (host != domain))
    # A shortener ignores the query, so spammers randomize it.
    page = pl.when(is_redirect).then(path.str.replace(r"/?\?.*", "")).otherwise(path)
    is_host_only = pl.all_horizontal(pl.col("scheme", "user", "www").is_null(), path == "")
    return (
        parts.join(hosts, on="host")
        .filter(~(is_host_only & host.str.contains(FALSE_POSITIVE_HOST)))
        .select(
            "address",
            kind=pl.when(is_email)
            .then(pl.lit("email"))
            .when(is_page)
            .then(pl.lit("url"))
            .otherwise(pl.lit("domain")),
            value=pl.when(is_email)
            .then(address.str.to_lowercase())
            .when(is_page)
            .then(host.str.replace(r"^m\.([^.]+\.[^.]+)$", "$1") + page)
            .otherwise(domain),
            is_ambiguous=is_host_only
            & host.str.contains(rf"^(?:[a-z.]+|[0-9]+)\.(?:{AMBIGUOUS_TLDS})$"),
        )
    )


def _normalize_path(path: pl.Expr) -> pl.Expr:
    """Remove the fragment, tracking parameters and trailing punctuation from `path`."""
    return (
        path.str.replace_all("\\", "/", literal=True)
        .str.replace("#.*", "")
        .str.replace_all(f"&{TRACKING_PARAMETER}", "")
        .str.replace(rf"\?{TRACKING_PARAMETER}&?", "?")
        .str.strip_chars_end("/?&.:;!")
    )
