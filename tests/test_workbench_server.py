"""The workbench over HTTP: its guards, its jobs, and the routine on each store."""

import gzip
import io
import json
import os
import re
import socket
import threading
import time
from collections import Counter
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
from loopback import Reply
from made_up import vocabulary, write_lines
from python_calamine import CalamineWorkbook
from served import problem_in, served, text_of, until, with_new_themes
from sites import page as article
from stores import on_both_stores

import weaksignal
from weaksignal import Study
from weaksignal.indexer.stores import open_store
from weaksignal.model.written import Claim, KeptWriting, Quotation, SuggestedVerdict, Written
from weaksignal.study.written import keep_writings
from weaksignal.workbench import server as listener
from weaksignal.workbench.app import REQUEST_BYTES
from weaksignal.workbench.tasks import Tasks

HYPOTHESIS = " ".join(vocabulary("common", 20)).capitalize() + "."


@pytest.fixture(scope="module")
def empty(tmp_path_factory):
    folder = tmp_path_factory.mktemp("empty")
    with served(folder=folder) as client:
        client.folder = folder
        yield client


def test_nothing_is_served_without_the_token(empty):
    token = empty.base_url.path.strip("/")
    for path in ("/", "/main/study", "/-/workbench.css", f"/{token[:-1]}/", f"/{token}x/", "/é/"):
        refused = empty.get(empty.origin + path)
        assert refused.status_code == 403
        assert "weaksignal serve" in refused.text
        assert token not in refused.text
    assert len(token) >= 20


def test_only_its_own_host_and_origin_are_answered(empty):
    port, fields = empty.base_url.port, {"hypothesis": "No.", "addresses": ""}
    for host in (f"other.example:{port}", "127.0.0.1", f"127.0.0.1.other.example:{port}"):
        assert empty.get("main/study", headers={"Host": host}).status_code == 403
    local = {"Host": f"localhost:{port}", "Origin": f"http://localhost:{port}"}
    assert empty.get("main/study", headers=local).status_code == 200
    for origin in ("https://other.example", "null", f"http://127.0.0.1:{port + 1}", ""):
        assert empty.post("main/study", data=fields, headers={"Origin": origin}).status_code == 403
    assert empty.get("main/study", headers={"Origin": "https://other.example"}).status_code == 403
    assert list(empty.folder.iterdir()) == []


def test_every_answer_has_the_policy_and_sets_no_cookie(empty):
    for address in ("main/study", "main/nothing", "-/workbench.js", empty.origin):
        headers = empty.get(address).headers
        assert headers["Content-Security-Policy"].startswith("default-src 'none'")
        assert "unsafe" not in headers["Content-Security-Policy"]
        assert headers["Referrer-Policy"] == "same-origin"
        assert "Set-Cookie" not in headers


def test_before_a_scan_every_page_says_what_to_do(empty):
    for address in ("", "main/search", "main/ideas", "main/digest", "main/briefing", "main/jobs"):
        assert empty.page(address).xpath("//main//a[contains(@href, '/main/study')]")
    with served() as client:
        assert "Drop in some files" in text_of(
            client.job("main/study", hypothesis="", addresses="")
        )


@pytest.mark.parametrize(
    ("address", "status", "said"),
    [
        ("main/nothing", 404, "no page"),
        ("Bad Name/study", 400, "small letters"),
        ("main/jobs/999", 400, "no longer has this job"),
        ("main/study/other?name=No", 400, "small letters"),
        ("-/shared/..%2Fpages.py", 404, "no page"),
    ],
)
def test_a_bad_address_gets_its_cause(empty, address, status, said):
    response = empty.get(address)
    assert (response.status_code, said in problem_in(response)) == (status, True)


def test_an_upload_over_the_limit_is_refused_before_it_is_read(empty):
    head = f"POST {empty.base_url.path}main/study/files HTTP/1.1\r\nHost: {empty.origin[7:]}\r\n"
    with socket.create_connection(("127.0.0.1", empty.base_url.port)) as connection:
        connection.sendall(f"{head}Content-Length: {REQUEST_BYTES + 1}\r\n\r\n".encode())
        assert b" 413 " in connection.recv(100)


def test_it_listens_on_loopback_and_names_a_port_that_is_taken(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(weaksignal.WeakSignalError, match=f"port {port}.*--port"):
            weaksignal.serve(port=port)
        monkeypatch.setattr(listener, "USUAL_PORT", port)
        with listener._listening(None) as other:
            assert other.getsockname()[0] == "127.0.0.1"
            assert other.getsockname()[1] != port


def test_a_token_can_be_kept_but_must_be_long(monkeypatch):
    monkeypatch.setenv("WEAKSIGNAL_WORKBENCH_TOKEN", "short")
    with pytest.raises(weaksignal.WeakSignalError, match="at least 20"):
        weaksignal.serve(port=0)
    monkeypatch.setenv("WEAKSIGNAL_WORKBENCH_TOKEN", "made-up-token-for-a-test")
    with served("--config", "new/study.toml") as client:
        assert client.url.endswith("/made-up-token-for-a-test/")
        client.post("main/study/files", files={"files": ("../../a.txt", b"Text.")})
        assert Path("new/added-files/a.txt").exists()
        Path("new/study.toml").write_text("hypothesis = ")
        assert "not valid TOML" in problem_in(client.get("main/study"))
    assert client.process.returncode == 0


def test_jobs_of_a_kind_take_turns_and_can_be_stopped_or_crash():
    with closing(Tasks()) as tasks:
        start = partial(tasks.start, "scan", "A job", "main")
        long = start(partial(threading.Event.wait, Waiting()))
        until(lambda: long.state == "running")
        dropped, crashing = start(partial(abs, -1)), start(partial(os._exit, 9))
        assert start(partial(abs, -1)) is dropped
        beside = tasks.start("ideas", "Another", "main", partial(abs, -2))
        until(lambda: not beside.is_active)
        assert (beside.result, long.state, crashing.state) == (2, "running", "waiting")
        tasks.stop(dropped)
        tasks.stop(long)
        until(lambda: not crashing.is_active)
        assert (long.state, dropped.state, dropped.began) == ("stopped", "stopped", None)
        assert "out of memory" in crashing.error


class Waiting:
    """Unpickled, it is an event that nobody sets."""

    def __reduce__(self):
        return threading.Event, ()


def test_a_scan_can_be_stopped_and_does_not_outlive_a_server_that_is_killed(site):
    released = threading.Event()
    site["/slow"] = lambda _: released.wait(60) and Reply(status=404)
    with served("--set", "crawl.delay=0") as client:
        client.submit("main/study", hypothesis="", addresses=f"{site.url}/slow")
        until(lambda: "/slow" in site.paths)
        client.submit("main/jobs/1/stop")
        assert "You stopped this job" in text_of(client.ended("main/jobs/1"))
        client.submit("main/scan")
        until(lambda: site.paths.count("/slow") == 2)
        client.process.kill()
        # A job holds the server's output open for as long as it lives.
        began = time.monotonic()
        client.process.stdout.read()
        released.set()
    assert time.monotonic() - began < 20


@on_both_stores
def test_the_routine_from_files_and_a_feed_to_the_briefing(any_store, site, cli):
    where = ["--store", any_store.store, "--study", any_store.cluster.study]
    site["/story"] = article()
    site["/feed"] = Reply(
        f"<rss><channel><item><link>{site.url}/story</link></item></channel></rss>",
        headers={"content-type": "application/rss+xml"},
    )
    records = write_lines(Path("d.jsonl"), with_new_themes()).read_bytes()
    files = [("d.jsonl", records), ("note.html", article("Membranes.").encode()), ("a.exe", b"\0")]
    settings = ("crawl.delay=0", "cluster.replicas=0", "analysis.sentence_cut=0")
    with served(*where, *(part for each in settings for part in ("--set", each))) as client:
        client.post("main/study/files", files=[("files", file) for file in files])
        done = client.job("main/study", hypothesis=HYPOTHESIS, addresses=f"{site.url}/feed")
        assert "unsupported file type" in text_of(done)
        assert "a.exe" in text_of(client.page("main/study/skipped"))
        assert "Zeolite" in text_of(client.page("main/search?q=zeolite"), "//ol")
        assert "Membranes" in text_of(client.page("main/search?q=membranes"), "//ol")
        saved = Study.load("study.toml")
        assert saved.hypothesis == HYPOTHESIS
        assert saved.sources == ["added-files", f"{site.url}/feed"]

        # The command line and the workbench see each other's labels at once.
        run = weaksignal.latest_run(any_store)
        first, second = run.shortlisted[:2]
        client.submit(
            f"main/signals/{first.id}/label", pinned=True, statement=1, verdict="supports"
        )
        shown = cli("show", first.id, "--json", *where).json["label"]
        assert (shown["pinned"], shown["verdicts"]) == (True, {HYPOTHESIS: "supports"})
        cli("label", first.id, "--name", "Named in a terminal", *where)
        assert "Named in a terminal" in text_of(client.page("main/signals?list=kept"), "//nav")
        refused = client.post(f"main/signals/{first.id}/label", data={"impact": "huge"})
        assert "impact" in problem_in(refused)

        large = max(run.patterns, key=lambda pattern: len(pattern.documents))
        address, titles = f"main/signals/{large.id}/documents", []
        while address:
            page = client.page(address)
            titles += page.xpath("//ol//h2/a/@href")
            address = next(iter(page.xpath("//a[@rel='next']/@href")), None)
        assert len(set(titles)) == len(large.documents)
        assert client.page(titles[0]).xpath("//mark[@id='here']")

        client.submit(f"main/signals/{second.id}/label", merge_into=first.id)
        client.idle()
        assert set(second.documents) <= set(weaksignal.show(any_store, first.id).documents)

        assert "Named in a terminal" in text_of(client.page("main/digest"))
        assert "Named in a terminal" in text_of(client.submit("main/digest"))
        assert "Nothing new" in text_of(client.page("main/digest"))

        fields = {"title": "Made-up title", "summary": "", "signals": first.id, "download": "yes"}
        (link,) = client.job("main/briefing", **fields).xpath("//a[@download]/@href")
        briefing = client.get(link)
        assert briefing.headers["Content-Disposition"].startswith("attachment")
        assert "Named in a terminal" in briefing.text
        assert weaksignal.outline_report(any_store).title == "Made-up title"
        done = client.job("main/export", format="xlsx", tables=["signals", "history"])
        workbook = client.get(done.xpath("//a[@download]/@href")[0]).content
        names = CalamineWorkbook.from_filelike(io.BytesIO(workbook)).sheet_names
        assert names == ["signals", "history"]

        # Another hypothesis is kept by its analysis, and leaves the study file's alone.
        client.job("other/study", hypothesis="", addresses=f"{site.url}/feed", job="analyze")
        assert json.loads(cli("list", "runs", "--json", *where).out)[-1]["hypothesis"] is None
        assert text_of(client.page("other/study"), "//*[@id='hypothesis']") == ""
        assert text_of(client.page("main/study"), "//*[@id='hypothesis']") == HYPOTHESIS

        assert "note.html" not in text_of(
            client.submit("main/study/files/remove", name="note.html")
        )
        assert "No document matches" in text_of(client.page("main/search?q=membranes"))


def every_page(client):
    """Follows the workbench's own links, a few of each kind, and gives all that the pages say."""
    waiting, seen, kinds, said = [client.url], set(), Counter(), []
    while waiting:
        page = client.page(waiting.pop(0))
        said.append(text_of(page))
        for link in page.xpath("//a/@href"):
            kind = re.sub(r"\d+|(?<=\bq=)[^&]*|(?<=\bid=).*|#.*", "", link)
            if link.startswith(client.url) and link not in seen and kinds[kind] < 2:
                kinds[kind] += 1
                seen.add(link)
                waiting.append(link)
    assert len(said) > 20
    return " ".join(said)


def test_every_link_works_on_a_store_of_format_1():
    stored = (Path(__file__).parent / "fixtures/format-1.sqlite.gz").read_bytes()
    Path("study.db").write_bytes(gzip.decompress(stored))
    with served() as client:
        assert weaksignal.latest_run(Study()).shortlisted[0].name in every_page(client)


def test_every_link_works_without_dates_and_a_model_is_named_by_its_text(study, source):
    run = weaksignal.scan(study.model_copy(update={"hypothesis": HYPOTHESIS}), source).run
    weaksignal.watch(study, "unheard of gadgets")
    signal = run.shortlisted[0]
    best = signal.evidence[0]
    cites = [Quotation(sentence=best.evidence, document=best.document)]
    written = Written(
        model="made-up-model",
        created=run.created,
        summary=[Claim(text="It is <b>small</b>.", cites=cites)],
        verdicts=[SuggestedVerdict(text="It fits.", cites=cites, statement=1, verdict="supports")],
    )
    with open_store(study) as store:
        kept = KeptWriting(question="", statements=run.statements, written=written)
        keep_writings(store, study.name, {signal.id: kept})
    with served() as client:
        said = every_page(client)
        assert client.page(f"main/search?q={signal.terms[0]}").xpath("//ol[@class='entries']/li")
        largest = max(run.patterns, key=lambda pattern: len(pattern.documents))
        (link,) = client.job(f"main/signals/{largest.id}/inside").xpath("//*[@id='onward']/@href")
        assert link.endswith(f"/main_{largest.id}/signals")
        assert "Inside one theme" in text_of(client.page(link))
    assert "It is <b>small</b>. [source] Written by a language model, made-up-model." in said
    assert "A language model suggests that it supports this." in said
    assert "No document has this yet." in said
