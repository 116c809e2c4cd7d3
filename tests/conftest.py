import io
import json
import os
import secrets
import sqlite3
import sys
from contextlib import ExitStack, closing, redirect_stderr, redirect_stdout
from dataclasses import dataclass

import httpx
import pytest
from browser import DESKTOP, chromium, chromium_path, watched_page
from hypothesis import settings
from loopback import as_elasticsearch, serve
from made_up import collection, write_lines
from sites import Site

from weaksignal import Study
from weaksignal.addresses import is_url
from weaksignal.cli import main
from weaksignal.language.model_files import NoModel
from weaksignal.language.sentence_encoder import load_encoder
from weaksignal.model.tables import COLUMNS, OF_THE_RUN
from weaksignal.settings import Meaning

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def study(tmp_path):
    return Study(store=tmp_path / "study.db")


@pytest.fixture
def records():
    return collection()


@pytest.fixture
def source(tmp_path, records):
    return write_lines(tmp_path / "documents.jsonl", records)


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)

    def failed_with(self, *phrases):
        assert self.code == 1
        assert self.out == ""
        message = self.err.splitlines()[-1]
        assert message.startswith("Error: ")
        for phrase in phrases:
            assert phrase in message


@pytest.fixture
def cli(monkeypatch):
    """Runs the real entry point, in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["weaksignal", *map(str, arguments)])
        streams = [io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2)]
        with (
            redirect_stdout(streams[0]),
            redirect_stderr(streams[1]),
            pytest.raises(SystemExit) as stop,
        ):
            main()
        return Outcome(stop.value.code, *(s.buffer.getvalue().decode() for s in streams))

    return run


def unavailable(reason):
    """In CI nothing may be skipped."""
    (pytest.fail if os.environ.get("WEAKSIGNAL_TEST_EVERYTHING") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def encoder():
    try:
        return load_encoder(Meaning(), "en")
    except NoModel as error:
        unavailable(f"needs the sentence encoder: {error}")


# Playwright holds an event loop while it runs, and the crawler of later tests needs its own.
@pytest.fixture(scope="module")
def browser():
    if not chromium_path():
        unavailable("needs Chromium on the PATH")
    with chromium() as launched:
        yield launched


@pytest.fixture
def new_page(browser):
    """Takes Playwright's options for a context, such as `color_scheme` or `forced_colors`."""
    with ExitStack() as stack:

        def start(viewport=DESKTOP, **options):
            context = stack.enter_context(browser.new_context(viewport=viewport, **options))
            return watched_page(context)

        yield start


@pytest.fixture(scope="session")
def server():
    url = os.environ.get("WEAKSIGNAL_TEST_CLUSTER")
    if not url:
        unavailable("needs a search server: set WEAKSIGNAL_TEST_CLUSTER to its URL")
    with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture
def cluster_study(server):
    name = f"test_{secrets.token_hex(4)}"
    url = str(server.base_url).rstrip("/")
    yield Study(store=url, cluster={"study": name, "replicas": 0, "retry_seconds": 2})
    for index in server.get(f"/weaksignal-{name}*/_alias").json():
        server.delete(f"/{index}")


@pytest.fixture(params=["sqlite", "opensearch-py", "elasticsearch-py"])
def any_store(request, tmp_path):
    if request.param == "sqlite":
        yield Study(store=tmp_path / "study.db")
        return
    study = request.getfixturevalue("cluster_study")
    if request.param == "opensearch-py":
        yield study
        return
    with serve(as_elasticsearch(study.store)) as proxy:
        yield study.model_copy(update={"store": proxy})


@pytest.fixture
def new_site(monkeypatch):
    for variable in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(variable, raising=False)
        monkeypatch.delenv(variable.upper(), raising=False)
    with ExitStack() as stack:

        def start(host="127.0.0.1"):
            site = Site()
            site.requests, site.sent = [], []
            site.url = stack.enter_context(serve(site, host))
            return site

        yield start


@pytest.fixture
def site(new_site):
    return new_site()


@pytest.fixture
def tables(request):
    """Each published table's rows, in no order."""

    def read(study):
        if not is_url(study.store):
            with closing(sqlite3.connect(study.store)) as database:
                return {name: set(database.execute(f"SELECT * FROM {name}")) for name in COLUMNS}
        server, found = request.getfixturevalue("server"), {}
        for name in (*COLUMNS, "tagged"):
            reply = server.get(f"/weaksignal-{study.cluster.study}-main-{name}/_search?size=5000")
            hits = reply.json()["hits"]["hits"]
            # An update in place leaves these as they were.
            stale = () if name == "patterns" else (*OF_THE_RUN, "step_came", "step_went")
            rows = ({k: v for k, v in hit["_source"].items() if k not in stale} for hit in hits)
            found[name] = {json.dumps(row, sort_keys=True) for row in rows}
        return found

    return read
