"""One spelling for each web address."""

import re
from urllib.parse import urljoin, urlsplit, urlunsplit

from weaksignal.errors import SourceError

_TRACKING = re.compile(
    r"utm_\w+|mc_[ce]id|(?:g|d|fb|ms|y|tw|tt|msc)cl?k?id|[gw]braid|igshid|mkt_tok|_ga|_gl|_hsenc"
    r"|_hsmi|(?:pk|mtm)_(?:campaign|kwd|keyword|source|medium|content)|wt_mc|xtor|srsltid",
    re.IGNORECASE,
)
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def clean_url(url: str) -> str:
    """Without the fragment and tracking parameters. What is not a web address stays as it is."""
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return url
    if parts.scheme not in _DEFAULT_PORTS:
        return url
    # A password in an address must not reach a store or a report.
    host = parts.netloc.rpartition("@")[2].lower().removesuffix(_DEFAULT_PORTS[parts.scheme])
    kept = (pair for pair in parts.query.split("&") if not _TRACKING.fullmatch(pair.split("=")[0]))
    return urlunsplit((parts.scheme, host, parts.path or "/", "&".join(kept), ""))


def joined_url(base: str, href: str) -> str:
    try:
        return clean_url(urljoin(base, href.strip()))
    except ValueError:
        return ""


def checked_source_url(url: str) -> str:
    from yarl import URL

    url = clean_url(url)
    try:
        if URL(url).host:
            return url
    except ValueError:
        pass
    raise SourceError(f"{url} is not a valid address. Write it as https://host/path.")
