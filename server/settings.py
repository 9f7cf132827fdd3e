"""BIBSCOUT_* variables. docs/reference.md describes each."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    Field,
    PlainValidator,
    SecretStr,
    ValidationError,
    ValidationInfo,
    create_model,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from feeds.schedule import Schedule
from recommender.caching import CATALOG_FOLDER
from recommender.errors import BibscoutError
from recommender.identifiers import web_address
from recommender.reading.files import MAX_ENTRIES, MAX_FILE_BYTES
from seeds.sources import BASE_URLS, Fetcher

LARGEST_EDITION = 100

_PREFIX = "BIBSCOUT_"
_MAX_FILE_MIB = MAX_FILE_BYTES >> 20


def _base_url(text: str) -> str:
    if not web_address(text):
        raise ValueError("it must start with http:// or https://")
    return text.rstrip("/")


def _public_url(text: str) -> str:
    parts = urlsplit(_base_url(text))
    if parts.query or parts.fragment or parts.username or not text.isascii() or parts.port == 0:
        raise ValueError("write it like https://papers.example.org or https://example.org/papers")
    return parts._replace(netloc=parts.netloc.lower()).geturl()


def _mail_url(url: SecretStr, others: ValidationInfo) -> SecretStr:
    if not url.get_secret_value().startswith(("mailto://", "mailtos://")):
        raise ValueError("it must start with mailtos:// or mailto://")
    if not others.data.get("public_url"):
        raise ValueError("links in mail need BIBSCOUT_PUBLIC_URL too")
    return url


def _host_names(text: str | tuple[str, ...]) -> tuple[str, ...]:
    names = tuple(text.lower().replace(",", " ").split()) if isinstance(text, str) else text
    if not all(re.fullmatch(r"[a-z0-9_.-]+", name) for name in names):
        raise ValueError("give host names alone, with commas between them")
    return names


BaseUrl = Annotated[str, AfterValidator(_base_url)]

if TYPE_CHECKING:  # mypy cannot check a class whose base is made at run time
    _SourceUrls = BaseSettings
else:
    _fields = {name: (BaseUrl, url) for name, url in BASE_URLS.items()}
    _SourceUrls = create_model("SourceUrls", __base__=BaseSettings, **_fields)


class Settings(_SourceUrls):
    model_config = SettingsConfigDict(env_prefix=_PREFIX, env_ignore_empty=True, frozen=True)

    data_dir: Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())] = Field(
        default_factory=lambda: user_data_path("bibscout", appauthor=False)
    )
    database_url: SecretStr | None = None
    offline: bool = False
    secret_key: SecretStr | None = Field(default=None, min_length=16)
    host: str = "127.0.0.1"
    port: int = Field(default=8417, ge=0, le=65535)
    max_upload_mib: int = Field(default=_MAX_FILE_MIB, ge=1, le=_MAX_FILE_MIB)
    max_entries: int = Field(default=MAX_ENTRIES, ge=1)
    max_libraries: int = Field(default=10_000, ge=0)
    requests_per_minute: int = Field(default=1200, ge=1)
    uploads_per_hour: int = Field(default=60, ge=1)
    look_ups_per_hour: int = Field(default=2000, ge=0)
    invite_code: SecretStr | None = Field(default=None, min_length=6)
    public_url: Annotated[str, AfterValidator(_public_url)] | None = None
    mail_url: Annotated[SecretStr, AfterValidator(_mail_url)] | None = None
    trusted_hosts: Annotated[tuple[str, ...], NoDecode, PlainValidator(_host_names)] = ()
    proxies: int = Field(default=0, ge=0, le=10)
    edition_size: int = Field(default=5, ge=1, le=LARGEST_EDITION)
    schedule: Annotated[Schedule, NoDecode, PlainValidator(lambda value: Schedule.parse(value))] = (
        Field(default=Schedule.parse("daily 07:00"), validate_default=False)
    )
    recency: bool = True
    semantic: bool = False
    semantic_model: Annotated[Path, AfterValidator(Path.expanduser)] | None = None
    semantic_scholar_key: SecretStr | None = None
    zotero_key: SecretStr | None = None
    zotero_api_url: BaseUrl = "https://api.zotero.org"
    zotero_local_url: BaseUrl = "http://127.0.0.1:23119"

    @property
    def base_urls(self) -> dict[str, str]:
        """The addresses of the outside services, by the names of their settings."""
        return self.model_dump(include=set(BASE_URLS))

    def fetcher(self) -> Fetcher:
        """A new fetcher. Keep it, since it paces the requests to each service."""
        key = self.semantic_scholar_key.get_secret_value() if self.semantic_scholar_key else ""
        return Fetcher(self.base_urls, offline=self.offline, semantic_scholar_key=key)

    @property
    def cache_dir(self) -> Path:
        return self.data_dir / "cache"

    @property
    def index_dir(self) -> Path:
        """For the stored catalogue's index."""
        return self.cache_dir / CATALOG_FOLDER


def load_settings(**flags: Any) -> Settings:
    """Flags that were given on the command line, which are not None, win over variables."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        name = _PREFIX + str(problem["loc"][0]).upper()
        cause = problem["msg"].removeprefix("Value error, ")
        raise BibscoutError(
            f"{name} is not valid ({cause[0].lower()}{cause[1:]})", "correct it or unset it"
        ) from None
