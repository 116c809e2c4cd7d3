"""What is particular to a cluster: write-back, aliases, faults and credentials."""

import json
import ssl
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import trustme
from loopback import Reply, as_elasticsearch, refusal, serve
from made_up import collection, write_lines

import weaksignal
from weaksignal import Study
from weaksignal.errors import StoreError
from weaksignal.indexer.stores import open_store
from weaksignal.indexer.stores.cluster import lease
from weaksignal.indexer.stores.cluster.connection import Connection
from weaksignal.indexer.stores.cluster.rows import key_of
from weaksignal.indexer.text.analyzers import Analyzer, words_of


@pytest.fixture
def study(cluster_study):
    return cluster_study


def rows(server, study, kind, query="*"):
    path = f"/weaksignal-{study.cluster.study}-{kind}/_search"
    reply = server.get(path, params={"q": query, "size": 5000}).raise_for_status()
    return [hit["_source"] for hit in reply.json()["hits"]["hits"]]


def indices(server, study):
    return server.get(f"/weaksignal-{study.cluster.study}-*").json()


def through(study, proxy):
    return study.model_copy(update={"store": proxy})


def tampering(study, ending, change):
    """A proxy that edits the replies of one endpoint."""
    forward = as_elasticsearch(study.store)

    def answer(request):
        reply = forward(request)
        if request.path.endswith(ending):
            reply.body = json.loads(reply.body)
            change(reply.body)
        return reply

    return serve(answer)


def test_tagged_documents_need_no_join_and_no_old_tag_lingers(study, source, server):
    first = weaksignal.scan(study, source).run
    gone = first.of_class("weak")[0].documents
    weaksignal.remove(study, *gone)
    run = weaksignal.analyze(study)

    tagged = rows(server, study, "main-tagged", "signal_class:weak AND language:en")
    weak = {document for pattern in run.of_class("weak") for document in pattern.documents}
    assert {row["document"] for row in tagged} == weak
    assert all(row["site"] and len(row["signal_id"]) == len(row["signal_impact"]) for row in tagged)
    assignments = rows(server, study, "main-assignments")
    assert len(assignments) == sum(len(pattern.documents) for pattern in run.patterns)
    assert all(row["evidence"] and row["url"] and row["run"] == run.id for row in assignments)
    assert first.id not in json.dumps(indices(server, study))
    assert {index["mappings"]["dynamic"] for index in indices(server, study).values()} == {"strict"}
    assert {row["document"] for row in rows(server, study, "sentences")}.isdisjoint(gone)


def test_a_label_shows_in_every_index_at_once(study, source, server):
    signal = weaksignal.scan(study, source).run.patterns[0]
    weaksignal.label(study, signal.id, name="Mine", note="Look here.")
    for kind in ("tagged", "assignments"):
        assert len(rows(server, study, f"main-{kind}", "signal_name:Mine")) == len(signal.documents)
    assert rows(server, study, "main-patterns", "note:look")[0]["signal_id"] == signal.id


def test_a_label_replaces_no_index(study, source, server):
    weaksignal.scan(study, source)
    before = set(indices(server, study))
    weaksignal.label(study, "s1", name="Mine", impact="high", dismissed=True)
    assert set(indices(server, study)) == before


def test_a_cluster_that_allows_no_scripts_gets_its_labels_too(study, source, server):
    signal, forward = weaksignal.scan(study, source).run.patterns[0], as_elasticsearch(study.store)

    def answer(request):
        if request.path.endswith("_update_by_query"):
            return refusal(400, "cannot execute [inline] scripts")
        return forward(request)

    with serve(answer) as proxy:
        weaksignal.label(through(study, proxy), signal.id, name="Mine")
    assert len(rows(server, study, "main-tagged", "signal_name:Mine")) == len(signal.documents)


@pytest.mark.parametrize("command", ["label", "analyze"])
def test_the_next_writer_publishes_a_label_that_was_interrupted(study, source, server, command):
    signal, forward = weaksignal.scan(study, source).run.patterns[0], as_elasticsearch(study.store)

    def answer(request):
        is_amending = request.path.endswith("_update_by_query")
        return refusal(500, "a node has left") if is_amending else forward(request)

    with serve(answer) as proxy, pytest.raises(StoreError, match="a node has left"):
        weaksignal.label(through(study, proxy), signal.id, name="Mine")
    weaksignal.label(study, "s2", pinned=True) if command == "label" else weaksignal.analyze(study)
    assert len(rows(server, study, "main-tagged", "signal_name:Mine")) == len(signal.documents)


@pytest.mark.parametrize("moment", ["assignments", "tagged", "_aliases"])
def test_a_run_killed_during_write_back_leaves_the_previous_one(
    study, source, server, moment, monkeypatch
):
    first = weaksignal.scan(study, source).run
    before, count = rows(server, study, "main-tagged"), len(indices(server, study))
    weaksignal.index(study, write_lines(Path("more.jsonl"), collection(40, 1)))
    forward = as_elasticsearch(study.store)

    def answer(request):
        if request.method == "POST" and moment in request.path:
            return process.kill()
        return forward(request)

    with serve(answer) as proxy:
        options = ["--store", proxy, "--study", study.cluster.study]
        process = subprocess.Popen([sys.executable, "-m", "weaksignal", "analyze", *options])
        assert process.wait() == -9
    assert weaksignal.latest_run(study) == first
    assert rows(server, study, "main-tagged") == before
    assert weaksignal.search(study, signal="s1")
    monkeypatch.setattr(lease, "LEASE_SECONDS", 0.3)
    weaksignal.analyze(study)
    assert len(indices(server, study)) == count


@pytest.mark.parametrize("writer", ["index", "label"])
def test_the_next_writer_recovers_from_a_killed_reindex(study, source, server, monkeypatch, writer):
    weaksignal.scan(study, source)
    before, forward = set(indices(server, study)), as_elasticsearch(study.store)

    def answer(request):
        return process.kill() if request.path == "/_aliases" else forward(request)

    with serve(answer) as proxy:
        options = ["--store", proxy, "--study", study.cluster.study]
        process = subprocess.Popen([sys.executable, "-m", "weaksignal", "reindex", *options])
        assert process.wait() == -9
    assert '"blocks"' in json.dumps(indices(server, study))
    monkeypatch.setattr(lease, "LEASE_SECONDS", 0.3)
    if writer == "index":
        more = write_lines(source.with_name("more.jsonl"), collection(100, seed=1))
        assert weaksignal.index(study, more).added == 100
    else:
        weaksignal.label(study, "s1", name="Mine")
        assert rows(server, study, "main-patterns", "signal_name:Mine")
    after = indices(server, study)
    assert '"blocks"' not in json.dumps(after)
    assert len(after) == len(before)


def test_a_large_value_goes_in_small_requests_and_leaves_no_pieces(study, source, server):
    weaksignal.index(study, source)
    forward, before = as_elasticsearch(study.store), rows(server, study, "shelves")
    ids, may_point = [f"document {number}" for number in range(400_000)], True

    def answer(request):
        if len(request.body) > 3_000_000:
            return Reply({}, 413)
        if b'"value":"@' in request.body and not may_point:
            return refusal(400, "a node has left")
        return forward(request)

    with serve(answer) as proxy, open_store(through(study, proxy)) as store:
        store.write_state("bases", {"kept": ids})
        may_point = False
        for key in ("kept", "never written again"):
            with pytest.raises(StoreError, match="a node has left"):
                store.write_state("bases", {key: ids[::-1]})
        assert store.read_state("bases") == {"kept": ids}
        store.write_state("bases", {"kept": None})
    assert rows(server, study, "shelves") == before


def test_sentence_vectors_are_pulled_only_where_the_words_do_not_add_up(study, source):
    weaksignal.index(study, source)
    forward, asked = as_elasticsearch(study.store), []

    def answer(request):
        reply = forward(request)
        if request.path.endswith("_mtermvectors"):
            reply.body = json.loads(reply.body)
            is_of_sentences = "sentences" in request.path
            asked.extend(request.json["ids"] if is_of_sentences else [])
            for item in reply.body["docs"]:
                if item["_id"] == key or (item["_id"].startswith(key) and item["_id"][-2:] == ".0"):
                    item["term_vectors"]["text_en"]["terms"]["unforeseen"] = {"term_freq": 2}
        return reply

    key = key_of("big-0-0")
    with serve(answer) as proxy, open_store(through(study, proxy)) as store, store.corpus() as c:
        sentences = c.sentence_counts(c.sentences.document >= 0)
    assert c.counts[:, [c.words.column_of["unforeseen"]]].sum() == 2
    assert (c.sentences.by_document(sentences) != c.counts).nnz == 0
    assert {name.partition(".")[0] for name in asked} == {key}


def test_a_request_whose_answer_is_lost_does_not_conflict_with_itself(study, source):
    weaksignal.scan(study, source)
    forward, seen = as_elasticsearch(study.store), set()
    endings = ("/results", "/_aliases", "/_update_by_query")

    def answer(request):
        reply = forward(request)
        is_write = request.method != "GET" and request.path.endswith(endings)
        if is_write and request.path not in seen:
            seen.add(request.path)
            return None
        return reply

    with serve(answer) as proxy:
        weaksignal.label(through(study, proxy), "s1", name="Mine")
        weaksignal.analyze(through(study, proxy).model_copy(update={"stop_words": ["zeolite"]}))
    assert weaksignal.show(study, "s1").name == "Mine"
    assert len(seen) == len(endings)


def test_the_lock_is_renewed_for_as_long_as_it_is_held(study, source, monkeypatch):
    weaksignal.index(study, source)
    monkeypatch.setattr(lease, "RENEWAL_SECONDS", 0.05)
    monkeypatch.setattr(lease, "LEASE_SECONDS", 1.5)
    monkeypatch.setattr(lease, "PATIENCE_SECONDS", 3)
    with open_store(study) as holder, open_store(study) as waiter:
        with holder.exclusive():
            with holder.exclusive():
                holder.write_state("crawl", {"by": "holder"})
            with pytest.raises(StoreError, match="another command"), waiter.exclusive():
                pass
        with waiter.exclusive():
            assert waiter.read_state("crawl") == {"by": "holder"}


def test_a_holder_that_stood_still_loses_the_lock_and_writes_nothing(study, source, monkeypatch):
    weaksignal.index(study, source)
    monkeypatch.setattr(lease, "RENEWAL_SECONDS", 60)
    monkeypatch.setattr(lease, "LEASE_SECONDS", 0.3)
    with open_store(study) as sleeper, open_store(study) as other, sleeper.exclusive():
        with other.exclusive():
            other.write_state("crawl", {"by": "other"})
        with pytest.raises(StoreError, match="taken over"):
            sleeper.write_state("crawl", {"by": "sleeper"})
        assert other.read_state("crawl") == {"by": "other"}


def test_reindex_leaves_no_gap_and_loses_no_write(study, source, server, tmp_path):
    weaksignal.scan(study, source)
    old = {index for index in indices(server, study) if "-locks-" not in index}
    resharded = study.model_copy(update={"cluster": study.cluster.model_copy(update={"shards": 2})})
    added = 0
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(weaksignal.reindex, resharded)
        while not job.done():
            assert weaksignal.search(study, signal="s1")
            assert rows(server, study, "main-assignments")
            record = {"id": f"late-{added}", "text": "Zeolite."}
            added += weaksignal.index(study, write_lines(tmp_path / "late.jsonl", [record])).added
        job.result()
    assert len(weaksignal.search(study, "zeolite", limit=1000)) == added > 0
    assert old.isdisjoint(indices(server, study))
    (documents,) = server.get(f"/weaksignal-{study.cluster.study}-documents").json().values()
    assert documents["settings"]["index"]["number_of_shards"] == "2"


@pytest.mark.parametrize("name", ["documents", "sentences-0", "locks-0", "main-patterns"])
def test_an_index_that_is_not_ours_is_never_touched(study, source, server, name):
    index = f"weaksignal-{study.cluster.study}-{name}"
    server.put(f"/{index}/_doc/1?refresh", json={"theirs": True})
    before = server.get(f"/{index}").json()
    with pytest.raises(StoreError, match="did not create it"):
        weaksignal.scan(study, source)
    assert server.get(f"/{index}").json() == before
    assert server.get(f"/{index}/_count").json()["count"] == 1


def test_a_newer_format_is_refused(study, source, server):
    weaksignal.index(study, source)
    alias = f"weaksignal-{study.cluster.study}-documents"
    server.put(f"/{alias}/_mapping", json={"_meta": {"weaksignal": {"alias": alias, "format": 99}}})
    with pytest.raises(StoreError, match="format 99"):
        weaksignal.analyze(study)


def test_the_engine_finds_the_same_terms_as_python(study, source):
    text = "The Li-ion cells, LLMs and 𝔘x CO2 of www.x.example in the U.S. need R&D, C++ and PM2.5."
    weaksignal.index(study, source)
    with open_store(study) as store:
        assert store.stems(words_of(text), "en") == Analyzer("en").stems(words_of(text))


def test_both_stores_find_the_same_signals_though_their_stemmers_differ(study, records, tmp_path):
    pairs = [
        "international internal",
        "universities universe",
        "organic organ",
        "geologists geology",
    ]
    for number, record in enumerate(records):
        record["text"] += f" Said of {pairs[number % 4]} and {record['text'].split()[0]}."
    source = write_lines(tmp_path / "stems.jsonl", records)
    here, there = (weaksignal.scan(s, source).run for s in (Study(store="local.db"), study))
    assert here.of_class("weak")
    assert [p.documents for p in there.patterns] == [p.documents for p in here.patterns]
    words = [*" ".join(pairs).split(), "interational", "laterally", "emergently", "pasted"]
    with open_store(study) as store:
        assert store.stems(words, "en") == Analyzer("en").stems(words)


def test_a_busy_cluster_is_waited_for(study, source):
    forward, seen, lock = as_elasticsearch(study.store), set(), threading.Lock()

    def answer(request):
        with lock:
            is_first = request.path not in seen
            seen.add(request.path)
        if is_first:
            return Reply({}, 429 if len(seen) % 2 else 503, {"X-Elastic-Product": "Elasticsearch"})
        return forward(request)

    with serve(answer) as proxy:
        assert weaksignal.scan(through(study, proxy), source).run.documents == 400


def test_rejected_bulk_items_are_sent_again(study, source):
    rejected = []

    def reject_once(reply):
        if not rejected:
            rejected.append(reply["items"][0])
            reply["items"][0] = {"index": {"status": 429, "error": {"type": "rejected"}}}

    with tampering(study, "_bulk", reject_once) as proxy:
        assert weaksignal.index(through(study, proxy), source).added == 400
    assert rejected


BAD_ITEM = {"index": {"status": 400, "error": {"type": "mapper_parsing_exception"}}}


@pytest.mark.parametrize(
    ("endpoint", "change", "message"),
    [
        (
            "sentences/_bulk",
            lambda reply: reply["items"].__setitem__(0, BAD_ITEM),
            "to store big-0-0",
        ),
        ("_search", lambda reply: reply["_shards"].update(successful=0), "shard of .* missing"),
        ("_mtermvectors", lambda reply: reply["docs"][0].update(found=False), "no term vector for"),
        ("_mtermvectors", lambda reply: reply["docs"][0].pop("term_vectors"), "no term vector for"),
        ("_mtermvectors", lambda reply: reply["docs"][0].update(error={"type": "gone"}), "gone"),
    ],
)
def test_a_failure_inside_http_200_fails_the_run_by_name(study, source, endpoint, change, message):
    with tampering(study, endpoint, change) as proxy, pytest.raises(StoreError, match=message):
        weaksignal.scan(through(study, proxy), source)
    assert weaksignal.list_runs(study) == []


def test_a_cluster_that_goes_away_loses_nothing(study, source, tmp_path):
    weaksignal.index(study, source)
    forward = as_elasticsearch(study.store)
    more = write_lines(tmp_path / "more.jsonl", collection(100, seed=1))
    with (
        serve(
            lambda request: None if "documents/_bulk" in request.path else forward(request)
        ) as proxy,
        pytest.raises(StoreError, match="stopped answering"),
    ):
        weaksignal.index(through(study, proxy), more)
    again = weaksignal.index(study, source, more)
    assert (again.added, again.unchanged) == (100, 400)


def test_tls_is_verified_and_the_key_is_sent_but_not_kept(study, source, tmp_path, monkeypatch):
    monkeypatch.setenv("WEAKSIGNAL_API_KEY", "top-secret")
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    forward, keys = as_elasticsearch(study.store), set()

    def answer(request):
        keys.add(request.headers.get("authorization"))
        return forward(request)

    with serve(answer, tls=context) as proxy:
        with pytest.raises(StoreError, match=r"cluster\.ca_file"):
            weaksignal.scan(through(study, proxy), source)
        trusted = study.cluster.model_dump() | {"ca_file": tmp_path / "ca.pem"}
        run = weaksignal.scan(Study(store=proxy, cluster=trusted), source).run
    assert keys == {"ApiKey top-secret"}
    assert "top-secret" not in run.model_dump_json()


def test_the_documented_privileges_are_enough_on_elasticsearch(study, source, monkeypatch):
    monkeypatch.setitem(sys.modules, "opensearchpy", None)
    with serve(as_elasticsearch(study.store, authorization="ApiKey k", may_monitor=False)) as proxy:
        with pytest.raises(StoreError, match=r"401.*WEAKSIGNAL_API_KEY"):
            weaksignal.index(through(study, proxy), source)
        monkeypatch.setenv("WEAKSIGNAL_API_KEY", "k")
        assert weaksignal.index(through(study, proxy), source).added == 400


def test_opensearch_is_recognised_without_the_privilege_to_monitor():
    with serve(lambda r: refusal(403, "no permissions") if r.path == "/" else Reply({})) as url:
        assert Connection(url, Study().cluster).engine == "OpenSearch"


def test_a_user_without_privileges_is_told_which_are_needed(cli):
    with serve(lambda request: refusal(403, "action is unauthorized")) as url:
        cli("list", "runs", "--store", url).failed_with("all privileges on the weaksignal-*")


def test_a_serverless_cluster_gets_no_option_that_it_refuses(study, source):
    forward = as_elasticsearch(study.store)
    reason = "Failed to parse mapping: Parameter [excludes] is not allowed in source"

    def answer(request):
        if request.method == "PUT" and b'"excludes"' in request.body:
            return Reply({"error": {"type": "mapper_parsing_exception", "reason": reason}}, 400)
        request.target = request.target.replace("index.uuid", "index.hidden_from_users")
        return forward(request)

    with serve(answer) as proxy:
        assert weaksignal.scan(through(study, proxy), source).run.of_class("weak")


@pytest.mark.parametrize("version", [8, 9])
def test_romanian_is_stemmed_in_both_spellings(study, version):
    forward = as_elasticsearch(study.store)
    # Version 8's stemmer sees no ending in a letter with a comma, and leaves cedillas as they are.
    steps = {"hide_s": "șŝ", "hide_t": "țŧ", "stem_ro": "", "s": "șş", "t": "țţ"}
    steps |= {"show_s": "ŝș", "show_t": "ŧț"}

    def answer(request):
        if version == 8 and request.method == "PUT" and b'"analysis"' in request.body:
            body = request.json
            analysis = body["settings"]["analysis"]
            analysis["filter"] |= {
                name: {"type": "pattern_replace", "pattern": pair[0], "replacement": pair[1]}
                for name, pair in steps.items()
                if pair
            }
            chain = analysis["analyzer"]["ro"]["filter"]
            chain[chain.index("stem_ro") : chain.index("stem_ro") + 1] = steps
            request.body = json.dumps(body).encode()
        return forward(request)

    words = ["activități", "activităţi", "românești", "româneşti", "științifice", "Ştiinţifice"]
    with serve(answer) as proxy, open_store(through(study, proxy), create=True) as store:
        assert store.stems(words, "ro") == Analyzer("ro").stems(words)


@pytest.mark.parametrize("any_store", ["opensearch-py", "elasticsearch-py"], indirect=True)
@pytest.mark.parametrize("caller", ["weaksignal.cli", "weaksignal"])
def test_only_the_command_line_loads_a_client_without_its_other_transports(any_store, caller):
    program = f"""
import sys, {caller}
from weaksignal.indexer.stores.cluster.connection import Connection
assert Connection(sys.argv[1], weaksignal.Study().cluster).call("GET", "/")
print("aiohttp" in sys.modules)
import aiohttp
"""
    said = subprocess.check_output([sys.executable, "-c", program, any_store.store], text=True)
    assert said.strip() == str(caller == "weaksignal")


def test_a_missing_extra_is_named(study, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "opensearchpy", None)
    cli("list", "runs", "--store", study.store).failed_with("[opensearch]")


def test_connection_errors_name_the_fix_and_no_secret(cli, monkeypatch):
    monkeypatch.setenv("WEAKSIGNAL_PASSWORD", "top-secret")
    with serve(lambda request: Reply({"error": request.headers["authorization"]}, 401)) as url:
        outcomes = {"WEAKSIGNAL_API_KEY": cli("list", "runs", "--store", url)}
        with_password = url.replace("//", "//elastic:top-secret@")
        outcomes["must not hold credentials"] = cli("list", "runs", "--store", with_password)
    outcomes["Start the cluster"] = cli("list", "runs", "--store", url)
    with serve(lambda request: Reply("<html>")) as url:
        outcomes["not Elasticsearch"] = cli("list", "runs", "--store", url)
    with serve(lambda request: Reply({}), host="127.0.0.2") as url:
        outcomes["unencrypted"] = cli("list", "runs", "--store", url)
    for phrase, outcome in outcomes.items():
        outcome.failed_with(phrase)
        assert "top-secret" not in outcome.err
        assert "Basic" not in outcome.err
