import json
import os
import re
import shutil
import stat
import subprocess
from pathlib import Path

import pytest
from conftest import unavailable
from loopback import Reply, serve
from made_up import write_lines

import weaksignal
from weaksignal import Study

ROOT = Path(__file__).parent.parent
# What Kibana's schemas allow for each type. They refuse any other attribute.
ATTRIBUTES = {
    "index-pattern": "title name timeFieldName fieldFormatMap",
    "search": "title description columns sort kibanaSavedObjectMeta",
    "visualization": "title description version kibanaSavedObjectMeta uiStateJSON visState",
    "dashboard": "title description kibanaSavedObjectMeta timeRestore timeFrom timeTo panelsJSON "
    "optionsJSON",
}


def objects_of(study):
    return [json.loads(line) for line in weaksignal.kibana_objects(study).splitlines()]


def view_of(saved, objects):
    name = saved["references"][0]["id"] if saved["references"] else saved["id"]
    return next(view["attributes"] for view in objects if view["id"] == name)


def as_request(aggregations):
    """The nested aggregations that Kibana sends for a panel."""
    metric, *buckets = aggregations
    nested = {"metric": {metric["type"]: {"field": metric["params"]["field"]}}}
    for bucket in reversed(buckets):
        params = bucket["params"]
        options = {"field": params["field"], "min_doc_count": 1}
        if bucket["type"] == "date_histogram":
            options["calendar_interval"] = f"1{params['interval']}"
        nested = {"bucket": {bucket["type"]: options, "aggs": nested}}
    return nested


def test_the_objects_have_kibanas_shape_and_every_reference_resolves():
    objects = objects_of(Study())
    known = {(saved["type"], saved["id"]) for saved in objects}
    assert len(known) == len(objects)
    for saved in objects:
        assert set(saved["attributes"]) <= set(ATTRIBUTES[saved["type"]].split())
        assert saved["typeMigrationVersion"]
        assert all(
            (reference["type"], reference["id"]) in known for reference in saved["references"]
        )
    panels = json.loads(objects[-1]["attributes"]["panelsJSON"])
    assert [f"{panel['panelIndex']}:{panel['panelRefName']}" for panel in panels] == [
        reference["name"] for reference in objects[-1]["references"]
    ]


def test_every_panel_gets_data_from_a_real_server(cluster_study, server):
    demo = Study.load(ROOT / "examples/oxygen/study.toml")
    study = demo.model_copy(update={"store": cluster_study.store, "cluster": cluster_study.cluster})
    run = weaksignal.scan(study).run
    weaksignal.ideas(study)
    weaksignal.label(
        study,
        run.patterns[0].id,
        note="A note.",
        verdicts={1: "supports"},
        impact="high",
        horizon="long",
    )
    objects = objects_of(study)
    for saved in objects[:-1]:
        attributes, alias = saved["attributes"], view_of(saved, objects)["title"]
        (index,) = server.get(f"/{alias}/_mapping").json().values()
        fields = set(index["mappings"]["properties"])
        if saved["type"] == "index-pattern":
            assert set(json.loads(attributes["fieldFormatMap"])) <= fields
            continue
        query = json.loads(attributes["kibanaSavedObjectMeta"]["searchSourceJSON"])["query"][
            "query"
        ]
        assert set(re.findall(r"(\w+):", query)) <= fields
        body = {"query": {"query_string": {"query": query.replace(" or ", " OR ") or "*"}}}
        if saved["type"] == "search":
            body["sort"] = [dict(attributes["sort"])]
        else:
            body["aggs"] = as_request(json.loads(attributes["visState"])["aggs"])
        reply = server.post(f"/{alias}/_search", json=body).raise_for_status().json()
        first = reply["hits"]["hits"][0]["_source"]
        assert all(first[column] for column in attributes.get("columns", [])), saved["id"]
        if level := reply.get("aggregations"):
            while "bucket" in level:
                level = level["bucket"]["buckets"][
                    -1
                ]  # in the first year, a new signal has nothing
            assert level["metric"]["value"] > 0


def test_the_time_picker_filters_by_date_and_undated_documents_stay_visible(
    cluster_study, server, records, tmp_path
):
    for number, record in enumerate(records):
        record["date"] = ["2023", "2024-05-17", None][number % 3]
    weaksignal.scan(cluster_study, write_lines(tmp_path / "some-dated.jsonl", records))
    objects = objects_of(cluster_study)

    def dates_shown(key):
        """Kibana filters by the data view's time field, if it has one."""
        view = view_of(next(saved for saved in objects if saved["id"].endswith(key)), objects)
        picked = {"gte": "2024-01-01T00:00:00.000Z", "lte": "2024-12-31T00:00:00.000Z"}
        filters = [{"range": {view["timeFieldName"]: picked}}] if "timeFieldName" in view else []
        body = {"query": {"bool": {"filter": filters}}, "size": 5000}
        hits = server.post(f"/{view['title']}/_search", json=body).json()["hits"]["hits"]
        return {hit["_source"].get("date") for hit in hits}

    for key in ("assignments-time", "dated-evidence", "dated-documents"):
        assert dates_shown(key) == {"2024-05-17"}
    for key in ("assignments-evidence", "sites", "languages", "tagged-documents"):
        assert dates_shown(key) == {"2023", "2024-05-17", None}


def test_install_posts_what_the_import_api_asks_for(cli, monkeypatch):
    monkeypatch.setenv("WEAKSIGNAL_API_KEY", "key")
    requests = []
    with serve(lambda request: requests.append(request) or Reply({"success": True})) as url:
        out = cli("kibana", "--url", url, "--space", "team", "--study", "oxygen").out
    (request,) = requests
    assert request.target == "/s/team/api/saved_objects/_import?overwrite=true"
    assert (request.headers["kbn-xsrf"], request.headers["authorization"]) == ("true", "ApiKey key")
    cli("kibana", "--output", "objects.ndjson", "--study", "oxygen")
    assert Path("objects.ndjson").read_bytes() in request.body
    assert b'name="file"; filename="weaksignal.ndjson"' in request.body
    assert f"{url}/s/team/app/dashboards#/view/weaksignal-oxygen-main-dashboard" in out


@pytest.mark.parametrize(
    ("reply", "phrase"),
    [
        (
            Reply({"success": False, "errors": [{"id": "x", "error": {"type": "conflict"}}]}),
            "x: conf",
        ),
        (Reply({}, 401), "WEAKSIGNAL_API_KEY"),
        (Reply({"message": "Unable to bulk_create dashboard"}, 403), "Saved Objects Management"),
        (Reply("Kibana server is not ready yet", 503), "HTTP 503"),
    ],
)
def test_a_failed_import_is_reported(cli, reply, phrase):
    with serve(lambda request: reply) as url:
        cli("kibana", "--url", url).failed_with(phrase)


def test_compose_needs_generated_secrets_and_opens_no_outside_port(tmp_path):
    compose = os.environ.get("WEAKSIGNAL_TEST_COMPOSE") or shutil.which("docker-compose")
    if not compose:
        unavailable("needs docker-compose")
    for name in ("Makefile", "docker-compose.yml"):
        shutil.copy(ROOT / name, tmp_path)
    command = [compose, "--profile", "*", "config", "--format", "json"]
    assert subprocess.run(command, capture_output=True).returncode != 0
    subprocess.run(["make", ".env"], check=True, capture_output=True)
    assert stat.S_IMODE(Path(".env").stat().st_mode) == 0o600
    services = json.loads(subprocess.check_output(command))["services"]
    ports = [port for service in services.values() for port in service.get("ports", [])]
    assert {port["host_ip"] for port in ports} == {"127.0.0.1"}
    engine, kibana = services["elasticsearch"], services["kibana"]
    assert engine["image"].split(":")[1] == kibana["image"].split(":")[1]
    assert engine["environment"]["xpack.security.enabled"] == "true"
    watermarks = [value for name, value in engine["environment"].items() if "watermark" in name]
    assert watermarks == ["1gb"] * 3  # a mix of sizes and percentages would stop the node
    assert len(engine["environment"]["ELASTIC_PASSWORD"]) >= 32
