"""Addresses such as `https://…` and `s3://…`, and the secrets that they may carry."""

import re

HIDDEN = "***"

# A scheme has two letters or more, so that `C:/x` is a path.
ADDRESS = re.compile(r"(?P<scheme>[A-Za-z][\w+.-]+):(//(?P<host>[^/]*)|(?=/))(?P<path>.*)", re.S)
WEB = re.compile(r"https?://", re.IGNORECASE)
STORE = re.compile(r"(s3a?|hdfs|viewfs):/", re.IGNORECASE)

# USER:PASSWORD@ before the host. A colon that no port follows starts a password, even one with "/".
_USER_INFO = re.compile(r"^(\w+://)(?:[^/?#:\[]*:(?!\d*[/?#])[^?#]*|[^/?#]*)@")
_QUERY = re.compile(r"^(https?://[^?#]*)\?([^#]*)", re.IGNORECASE)
_SECRET_PARAMETER = re.compile(
    r"(?:^|(?<=[&;]))"
    r"([^=&;]*(?:token|key|secret|sig|pass|pwd|auth|credential|session|jwt|hmac|hash|ticket)"
    r"[^=&;]*=|code=|policy=|(?=[^=&;]{16,}(?:$|[&;])))[^&;]+",  # The last has no name.
    re.IGNORECASE,
)


def is_address(text: str) -> bool:
    """Whether it starts with a scheme, as `s3://x` and `hdfs:/x` do. `./hdfs:/x` is a path."""
    return bool(ADDRESS.match(text))


def redact(location: str) -> str:
    """The location as messages and names show it: with no user, password or query."""
    return _QUERY.sub(r"\1", _USER_INFO.sub(r"\1", location))


def with_secrets_hidden(location: str) -> str:
    """The location as it is recorded: whole, but for `***` in place of each secret."""

    def hide(found: re.Match[str]) -> str:
        query = _SECRET_PARAMETER.sub(rf"\1{HIDDEN}", found[2])
        return f"{found[1]}?{query}"

    return _QUERY.sub(hide, _USER_INFO.sub(rf"\1{HIDDEN}@", location))
