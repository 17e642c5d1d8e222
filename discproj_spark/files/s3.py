"""S3's settings, found once and spelt out for each of three clients."""

import os
import re
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, urlsplit

from pyarrow import fs

from discproj_spark.errors import DiscprojError, InputError
from discproj_spark.files.hadoop import cluster_settings

_HADOOP_KEYS = "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider"
_HADOOP_SESSION = "org.apache.hadoop.fs.s3a.TemporaryAWSCredentialsProvider"
_HADOOP_ANONYMOUS = "org.apache.hadoop.fs.s3a.AnonymousAWSCredentialsProvider"
_HADOOP_CHAIN = "software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider"
_CENTRAL = "https://s3.amazonaws.com"
_REGIONAL = re.compile(r"[.-]([a-z]{2}(?:-gov)?-[a-z]+-\d+)\.(?:vpce\.)?amazonaws\.com")


class Keys(NamedTuple):
    """Credentials that no client has to renew."""

    access: str | None = None
    secret: str | None = None
    token: str | None = None


@dataclass(frozen=True)
class S3:
    """How to reach a bucket.

    Fixed keys go to every client and, with each task, to the executors. Credentials that expire,
    such as a machine's role or a web identity, are fetched and renewed by each client itself.
    """

    bucket: str
    region: str
    endpoint: str | None = None
    keys: Keys = field(default=Keys(), repr=False)
    anonymous: bool = False
    proxy: str | None = field(default=None, repr=False)

    prefix = "s3://"
    advice = "Check the AWS_* variables or the profile."

    @staticmethod
    def configured(bucket: str) -> "S3":
        """The settings that Hadoop, the `AWS_*` variables and the profile give."""
        hadoop = frozenset(cluster_settings.items())
        return _configured(bucket, hadoop, frozenset(os.environ.items()))

    def filesystem(self) -> fs.FileSystem:
        """pyarrow's client, which reads and writes the files."""
        return fs.S3FileSystem(
            access_key=self.keys.access,
            secret_key=self.keys.secret,
            session_token=self.keys.token,
            anonymous=self.anonymous,
            region=self.region,
            endpoint_override=self.endpoint,
            proxy_options=self.proxy,
        )

    def storage_options(self) -> dict[str, str]:
        """The settings of `deltalake`, which commits."""
        options = {
            "AWS_REGION": self.region,
            "AWS_ENDPOINT_URL": self.endpoint,
            "AWS_ALLOW_HTTP": str(self._is_plain_http).lower(),
            "AWS_ACCESS_KEY_ID": self.keys.access,
            "AWS_SECRET_ACCESS_KEY": self.keys.secret,
            "AWS_SESSION_TOKEN": self.keys.token,
            "proxy_url": self.proxy,
        }
        if self.anonymous:
            options["AWS_SKIP_SIGNATURE"] = "true"
        elif not self.keys.access:  # With an endpoint, it would otherwise not ask the SDK's chain.
            options["AWS_FORCE_CREDENTIAL_LOAD"] = "true"
        return {key: value for key, value in options.items() if value}

    def hadoop_settings(self) -> dict[str, str]:
        """The settings of Hadoop's client, which Delta's JARs use. They hold for this bucket."""
        if self.keys.access:
            provider = _HADOOP_SESSION if self.keys.token else _HADOOP_KEYS
        else:
            provider = _HADOOP_ANONYMOUS if self.anonymous else _HADOOP_CHAIN
        proxy = urlsplit(self.proxy or "")
        settings = {
            "endpoint.region": self.region,
            "endpoint": self.endpoint,
            "path.style.access": str(bool(self.endpoint)).lower(),
            "connection.ssl.enabled": str(not self._is_plain_http).lower(),
            "aws.credentials.provider": provider,
            "access.key": self.keys.access,
            "secret.key": self.keys.secret,
            "session.token": self.keys.token,
            "proxy.host": proxy.hostname,
            "proxy.port": str(proxy.port or ""),
            "proxy.ssl.enabled": "true" if proxy.scheme == "https" else None,
            "proxy.username": unquote(proxy.username or ""),
            "proxy.password": unquote(proxy.password or ""),
        }
        return {f"fs.s3a.bucket.{self.bucket}.{k}": value for k, value in settings.items() if value}

    @property
    def _is_plain_http(self) -> bool:
        return (self.endpoint or "").lower().startswith("http://")


@cache
def _configured(bucket: str, hadoop: frozenset[tuple[str, str]], _environment: object) -> S3:
    """Hadoop's settings for this bucket win, then the user's own, then Hadoop's for all buckets."""
    from botocore.configprovider import ConfiguredEndpointProvider
    from botocore.exceptions import BotoCoreError, ConfigParseError, ProfileNotFound
    from botocore.session import Session
    from requests.utils import get_environ_proxies, select_proxy

    def below(prefix: str) -> dict[str, str]:
        found = {key: value.strip() for key, value in hadoop if key.startswith(prefix)}
        return {key.removeprefix(prefix): value for key, value in found.items() if value}

    own = below(f"fs.s3a.bucket.{bucket}.")
    s3a, session = below("fs.s3a.") | own, Session()
    try:
        profile = ConfiguredEndpointProvider(session.full_config, session.get_scoped_config(), "s3")
        endpoint = own.get("endpoint") or profile.provide() or s3a.get("endpoint") or _CENTRAL
        if "://" not in endpoint:
            is_plain = s3a.get("connection.ssl.enabled", "").lower() == "false"
            endpoint = f"{'http' if is_plain else 'https'}://{endpoint}"
        proxy = _proxy(s3a) or select_proxy(endpoint, get_environ_proxies(endpoint))
        regional = _REGIONAL.search(endpoint)
        region = (
            own.get("endpoint.region")
            or (regional and regional[1])
            or os.environ.get("AWS_REGION")
            or s3a.get("endpoint.region")
            or session.get_config_variable("region")
            or ("us-east-1" if endpoint != _CENTRAL else _region_of(bucket, proxy))
        )
        is_users = {"AWS_ACCESS_KEY_ID", "AWS_PROFILE"} & os.environ.keys()
        keys = _keys(own if is_users else s3a, session)
    except (BotoCoreError, OSError) as error:
        is_wrong = isinstance(error, (ConfigParseError, ProfileNotFound))
        raise (InputError if is_wrong else DiscprojError)(
            f"Cannot set up S3 for the bucket {bucket}: {error}. {S3.advice}"
        ) from None
    if proxy and "://" not in proxy:
        proxy = f"http://{proxy}"
    endpoint = None if endpoint == _CENTRAL else endpoint
    return S3(bucket, region, endpoint, keys or Keys(), anonymous=keys is None, proxy=proxy)


def _keys(s3a: dict[str, str], session: Any) -> Keys | None:
    """Hadoop's keys or else the AWS tools'. They are empty if they expire, and None for no one."""
    from botocore.credentials import RefreshableCredentials

    if s3a.get("aws.credentials.provider") == _HADOOP_ANONYMOUS:
        return None
    if "access.key" in s3a:
        return Keys(s3a["access.key"], s3a.get("secret.key"), s3a.get("session.token"))
    if not (found := session.get_credentials()):
        return None
    if found.method == "assume-role":
        raise InputError(
            "The AWS profile assumes a role, which pyarrow's S3 client cannot follow. Put the "
            "role's keys in the environment: eval $(aws configure export-credentials --format env)"
        )
    expires = isinstance(found, RefreshableCredentials) and found.method != "env"
    return Keys() if expires else Keys(*found.get_frozen_credentials()[:3])


def _proxy(s3a: dict[str, str]) -> str | None:
    if "proxy.host" not in s3a:
        return None
    scheme, port = ("https", 443) if s3a.get("proxy.ssl.enabled") == "true" else ("http", 80)
    user, password = (quote(s3a.get(f"proxy.{key}", ""), "") for key in ("username", "password"))
    login = f"{user}:{password}@" if user else ""
    return f"{scheme}://{login}{s3a['proxy.host']}:{s3a.get('proxy.port', port)}"


def _region_of(bucket: str, proxy: str | None) -> str:
    if proxy:
        raise InputError(f"Behind a proxy, set AWS_REGION to the region of the bucket {bucket}.")
    return fs.resolve_s3_region(bucket)
