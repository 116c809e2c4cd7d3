"""A study's settings: the same names in Python and in study.toml."""

import difflib
import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PrivateAttr,
    ValidationError,
    field_validator,
    model_validator,
)

from weaksignal.addresses import is_url as is_url
from weaksignal.errors import SettingsError

Fraction = Annotated[float, Field(gt=0, le=1)]
Weight = Annotated[float, Field(ge=0, le=1)]
# Names become parts of index names, where "-" separates the parts.
Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_]{0,39}$")]
_NAME_OPTIONS = {"name": "--as", "cluster.study": "--study"}
Language = Annotated[str, Field(pattern=r"^[a-z]{2}$")]
ServiceUrl = Annotated[str, Field(pattern=r"^https?://[^\s/@]+(/\S*)?$")]
Period = Literal["day", "week", "month", "quarter", "year"]
DatedBy = Literal["date", "crawl"]
ServiceName = Literal["searxng", "brave", "openalex", "arxiv"]
WebhookFormat = Literal["slack", "teams", "discord", "mattermost", "json"]
MailAddress = Annotated[str, Field(pattern=r"^[A-Za-z0-9._%+'-]+@[A-Za-z0-9.-]+$")]
Column = Literal[
    "id", "text", "title", "url", "date", "language", "source", "authors", "institutions"
]
_EXAMPLES: dict[tuple[int | str, ...], str] = {
    ("digest", "mail_to"): '["ana@example.org", "ben@example.org"]',
    ("digest", "mail_from"): '"ana@example.org"',
    ("digest", "smtp_host"): '"smtp.example.org", with the port in digest.smtp_port',
    ("writing", "url"): '"http://localhost:11434/v1"',
}
Location = Annotated[
    str, BeforeValidator(lambda path: str(path) if isinstance(path, Path) else path)
]


THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


def secret(variable: str) -> str | None:
    """A key for an HTTP header. One that is malformed is refused without being repeated."""
    value = os.environ.get(variable, "").strip()
    if not (value.isascii() and value.isprintable()):
        raise SettingsError(f"{variable} holds a character that no key has. Copy the key again.")
    return value or None


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)


class Analysis(Section):
    method: Literal["stable", "paper"] = "stable"
    period: Period | None = None
    dated_by: DatedBy = "date"
    weak_from: Fraction = 0.02
    strong_from: Fraction = 0.06
    known_from: Fraction = 0.10
    impact_cut: Fraction | None = None
    term_cut: Fraction = 0.4
    sentence_cut: Annotated[float, Field(ge=0, le=1)] | None = None
    related_cut: Fraction | None = None
    min_term_documents: Annotated[int, Field(ge=1)] | None = None
    max_term_share: Fraction | None = None
    confidence: Annotated[float, Field(gt=0, lt=1)] = 0.99
    k_min: Annotated[int, Field(ge=2, le=500)] | None = None
    k_max: Annotated[int, Field(ge=2, le=500)] | None = None
    sample: Annotated[int, Field(ge=500)] = 30_000

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if not self.weak_from < self.strong_from <= self.known_from:
            raise ValueError("weak_from, strong_from and known_from must rise in that order")
        if self.k_min and self.k_max and self.k_min > self.k_max:
            raise ValueError("k_min must not be above k_max")
        return self


class Ideas(Section):
    method: Literal["approaches", "paper"] = "approaches"
    length: Annotated[int, Field(ge=1, le=50)] = 7  # the paper's l
    stop_weight: Annotated[int, Field(ge=0, le=100)] = 50  # u, in per cent
    term_weight: Annotated[int, Field(ge=10, le=100)] = 100  # v
    frequent: Fraction = 0.2  # z
    weights: tuple[Weight, Weight, Weight, Weight] = (0.5, 0.2, 0.2, 0.1)
    alpha: Weight | None = None  # by default, only the paper's method has a cut
    key_terms: Annotated[int, Field(ge=0)] = 10
    keep: Annotated[int, Field(ge=1, le=10_000)] = 300
    signal_words: list[str] | None = None
    stock_words: list[str] | None = None

    @field_validator("weights")
    @classmethod
    def _add_up(cls, weights: tuple[float, ...]) -> tuple[float, ...]:
        if abs(sum(weights) - 1) > 1e-6:
            raise ValueError("the four weights must add up to 1")
        return weights


class Terms(Section):
    correct_typos: bool = False
    parts_of_speech: list[Literal["NOUN", "PROPN", "ADJ", "VERB", "ADV"]] = []
    tagger: Location = "en_core_web_sm"


class Translation(Section):
    translator: Annotated[
        Literal["auto", "local", "deepl", "libretranslate", "none"],
        # Older study files and runs name two ways of running the model, of which one is left.
        BeforeValidator(lambda name: "local" if name in ("static", "full") else name),
    ] = "auto"
    model: Location = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    url: ServiceUrl | None = None


class Meaning(Section):
    model: Annotated[Location, Field(min_length=1)] = "sentence-transformers/all-MiniLM-L6-v2"


class Input(Section):
    columns: dict[Column, str] = {}
    date_order: Literal["DMY", "MDY"] | None = None


class Search(Section):
    services: list[ServiceName] = []
    results: Annotated[int, Field(ge=1)] | None = None
    # In January, early warning compares last year with the three before it. With many more,
    # one query would need more than a day's requests to OpenAlex.
    years: Annotated[int, Field(ge=0, le=20)] = 4
    urls: dict[ServiceName, ServiceUrl] = {}


class Crawl(Section):
    depth: Annotated[int, Field(ge=0)] = 0
    delay: Annotated[float, Field(ge=0, le=60)] = 1
    timeout: Annotated[float, Field(gt=0)] = 30
    concurrency: Annotated[int, Field(ge=1, le=500)] = 32
    max_pages: Annotated[int, Field(ge=1)] = 50_000
    max_megabytes: Annotated[int, Field(ge=1, le=200)] = 20
    allow_hosts: list[str] = []
    contact: Annotated[str, Field(pattern=r"^[ -~]*$")] = ""


class Delivery(Section):
    mail_to: Annotated[
        list[MailAddress], BeforeValidator(lambda to: [to] if isinstance(to, str) else to)
    ] = []
    mail_from: MailAddress | None = None
    smtp_host: Annotated[str, Field(pattern=r"^([\w-]{1,63}(\.|$))+$")] | None = None
    smtp_port: Annotated[int, Field(ge=1, le=65535)] = 587
    smtp_tls: Literal["starttls", "implicit"] | None = None
    webhook_format: WebhookFormat | None = None


class Writing(Section):
    url: ServiceUrl | None = None
    model: Annotated[str, Field(pattern=r"^[ -~]{1,200}$")] | None = None
    timeout: Annotated[float, Field(gt=0, le=3600)] = 300


class Cluster(Section):
    study: Name = "default"
    shards: Annotated[int, Field(ge=1, le=1024)] | None = None
    replicas: Annotated[int, Field(ge=0)] | None = None
    ca_file: Location | None = None
    allow_http: bool = False
    retry_seconds: Annotated[float, Field(ge=0)] = 60


class Study(Section):
    """What to study, where to keep it, and how. Every field is optional."""

    hypothesis: Annotated[str, Field(max_length=100_000)] | None = None
    sources: list[Location] = []
    exclude: list[str] = []
    store: Annotated[Location, Field(min_length=1)] = "study.db"
    name: Name = "main"
    language: Language | None = None
    stop_words: list[str] = []
    analysis: Analysis = Analysis()
    ideas: Ideas = Ideas()
    terms: Terms = Terms()
    translation: Translation = Translation()
    meaning: Meaning = Meaning()
    input: Input = Input()
    queries: dict[Language, list[str]] = {}
    search: Search = Search()
    crawl: Crawl = Crawl()
    digest: Delivery = Delivery()
    writing: Writing = Writing()
    cluster: Cluster = Cluster()

    # The study file's hypothesis, which a study of another name only starts from.
    _borrowed_hypothesis: str | None = PrivateAttr(None)

    @field_validator("hypothesis")
    @classmethod
    def _stripped(cls, text: str | None) -> str | None:
        return text and text.strip()

    @property
    def gives_hypothesis(self) -> bool:
        """None keeps the hypothesis that an analysis has, and "" clears it."""
        return self.hypothesis not in (None, self._borrowed_hypothesis)

    @property
    def has_sources(self) -> bool:
        """Whether `scan` has anything to read when it is given nothing."""
        return bool(self.sources or self.search.services)

    @classmethod
    def load(cls, path: str | Path | None = None, overrides: Mapping[str, Any] = {}) -> Self:
        """Read a study.toml, if given, then apply overrides such as `{"analysis.k_max": 30}`."""
        values = _read(Path(path)) if path else {}
        name_in_file = values.get("name", cls().name)
        for key, value in overrides.items():
            *sections, name = key.split(".")
            table = values
            for section in sections:
                table = table.setdefault(section, {})
                if not isinstance(table, dict):
                    raise SettingsError(f"Setting {key}: {section} is not a section.")
            table[name] = value
        try:
            study = cls.model_validate(values)
        except ValidationError as error:
            raise SettingsError(_explain(error)) from error
        if study.name != name_in_file and "hypothesis" not in overrides:
            study._borrowed_hypothesis = study.hypothesis
        return study


def _read(path: Path) -> dict[str, Any]:
    from weaksignal.decoding import read_text  # loads chardet

    try:
        values = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(f"{path} is not valid TOML: {error}.") from error

    def beside_file(location: Any) -> Any:
        is_path = isinstance(location, str) and location and not is_url(location)
        return str(path.parent / Path(location).expanduser()) if is_path else location

    if not str(values.get("hypothesis")).strip():
        del values["hypothesis"]  # left blank in the file, it clears nothing
    values["store"] = beside_file(values.get("store", Study().store))
    if isinstance(values.get("sources"), list):
        values["sources"] = [beside_file(source) for source in values["sources"]]
    if isinstance(cluster := values.get("cluster"), dict) and "ca_file" in cluster:
        cluster["ca_file"] = beside_file(cluster["ca_file"])
    for section in (values.get("translation"), values.get("meaning")):
        if isinstance(section, dict) and Path(str(beside_file(section.get("model")))).is_dir():
            section["model"] = beside_file(section["model"])
    return values


def setting_names() -> list[str]:
    return [
        name
        for key, default in Study()
        for name in (
            [f"{key}.{inner}" for inner, _ in default] if isinstance(default, Section) else [key]
        )
    ]


def _explain(error: ValidationError) -> str:
    problem = error.errors()[0]
    key = ".".join(map(str, problem["loc"]))
    if problem["type"] == "extra_forbidden":
        names = setting_names()
        last = str(problem["loc"][-1]).lower()
        close = [name for name in names if name.split(".")[-1] == last]
        close += difflib.get_close_matches(key, names, n=1)
        hint = f"Did you mean {close[0]}?" if close else "`weaksignal init` lists them all."
        return f"There is no setting {key}. {hint}"
    if problem["type"] == "string_pattern_mismatch" and key in _NAME_OPTIONS:
        return (
            f"Setting {key} ({_NAME_OPTIONS[key]}): use up to 40 small letters, digits and "
            "underscores, as in oil_prices."
        )
    if problem["type"] == "string_pattern_mismatch" and (
        example := _EXAMPLES.get(problem["loc"][:2])
    ):
        return f"Setting {key}: write it as in {example}."
    return f"Setting {key}: {problem['msg'].removeprefix('Value error, ')}."
