"""Writing by a language model, against a loopback server that follows the OpenAI API."""

import json
import shutil
from pathlib import Path

import pytest
from loopback import Reply, serve
from made_up import vocabulary
from made_up_weeks import feed, story, usual_week

import weaksignal
from weaksignal import Reference, Study, retries
from weaksignal.errors import WritingError
from weaksignal.indexer.text.analyzers import Analyzers
from weaksignal.model.written import Quotation
from weaksignal.settings import Writing
from weaksignal.study.answers import usable
from weaksignal.study.questions import Question

KEY = "sk-made-up-key"
STATEMENTS = [
    " ".join(word for theme in themes for word in vocabulary(theme, 12)).capitalize() + "."
    for themes in (["big", "large", "middle"], ["comet", "meteor"])
]


def completion(content):
    message = {"role": "assistant", "content": content}
    choice = {"index": 0, "message": message, "finish_reason": "stop"}
    return Reply({"id": "c1", "object": "chat.completion", "model": "small", "choices": [choice]})


def refusal(status, message):
    return Reply({"error": {"message": message, "type": "invalid_request_error"}}, status)


class Model:
    """It retells the quotations, and adds a claim that cites none. `first` replies go before."""

    def __init__(self):
        self.requests, self.first = [], []

    def __call__(self, request):
        self.requests.append(request)
        if self.first and (reply := self.first.pop(0)) != "as usual":
            return reply
        if request.path != "/v1/chat/completions":
            return refusal(404, "Unknown request URL")
        asked = json.loads(request.json["messages"][-1]["content"])
        claims = [{"text": q["text"], "evidence": [q["number"]]} for q in asked["quotations"]]
        verdicts = [
            claims[0] | {"statement": each["number"], "verdict": "supports"}
            for each in asked["statements"]
        ]
        summary = [{"text": "It will change the world.", "evidence": []}, *claims[:2]]
        answer = {"name": f"On {asked['terms'][0]}", "summary": summary, "verdicts": verdicts}
        return completion(json.dumps(answer))


@pytest.fixture
def model(monkeypatch):
    monkeypatch.setenv("WEAKSIGNAL_WRITING_KEY", KEY)
    monkeypatch.setattr(retries, "_LONGEST_PAUSE_SECONDS", 0.01)
    with serve(server := Model()) as url:
        server.settings = Writing(url=f"{url}/v1", model="small")
        Path("study.toml").write_text(f'[writing]\nurl = "{url}/v1"\nmodel = "small"')
        yield server


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("writing")
    study = Study(
        store=folder / "study.db", hypothesis=" ".join(STATEMENTS), meaning={"model": "none"}
    )
    records = [record for week in range(4) for record in usual_week(week)]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        run = feed(study, 3, records + story("comet", 3, 9) + story("meteor", 3, 9))
    assert run.shortlist == ["s1", "s2"]
    return study


@pytest.fixture
def study(prepared, model):
    shutil.copy(prepared.store, "study.db")
    return prepared.model_copy(update={"store": "study.db", "writing": model.settings})


def test_writing_cites_is_cached_and_goes_with_its_documents(any_store, prepared, model, tmp_path):
    weaksignal.reindex(prepared.model_copy(update={"cluster": any_store.cluster}), any_store.store)
    study = any_store.model_copy(update={"writing": model.settings})
    asked = weaksignal.write(study)
    assert (asked.answered, asked.dropped) == (["s1", "s2"], 2)
    signal = weaksignal.show(study, "s1")
    written = signal.written
    assert written == asked.written["s1"] and written.model == "small"
    assert written.name.startswith("On ") and not signal.name.startswith("On ")
    assert [claim.cites[0].sentence for claim in written.summary] == [
        row.evidence for row in signal.evidence[:2]
    ]
    assert [verdict.statement for verdict in written.verdicts] == [1, 2]
    assert weaksignal.write(study).cached == ["s1", "s2"] and len(model.requests) == 2

    weaksignal.digest(study)
    weaksignal.remove(study, written.documents[-1])
    copy = Study(store=tmp_path / "copy.db")
    weaksignal.reindex(study, copy.store)
    for each in (study, copy):
        assert not weaksignal.show(each, "s1").written and weaksignal.show(each, "s2").written
        kept = {news.signal: bool(news.written) for news in weaksignal.last_digest(each).entered}
        assert kept == {"s1": False, "s2": True}
    assert weaksignal.write(study).answered == ["s1"]


def test_it_is_marked_and_never_replaces_the_analysts_word(cli, study, model):
    assert cli("write").out.startswith("2 signals written; 0 unchanged; 2 claims dropped")
    assert "Model-written, by small" in cli("show", "s1").out
    assert "Model-written (small)" in cli("digest").out
    assert not weaksignal.list_labels(study)
    weaksignal.label(study, "s1", name="Mine", verdicts={1: "contradicts"})
    cli("write", "s1", "--again")
    signal = weaksignal.show(study, "s1")
    assert (signal.name, signal.written.name) == ("Mine", "")
    assert [verdict.statement for verdict in signal.written.verdicts] == [2]
    assert cli("write", "s2", "--clear", "--json").json == {"cleared": ["s2"]}
    assert not weaksignal.show(study, "s2").written and len(model.requests) == 3


def test_it_outlasts_runs_and_follows_its_statement(study, model):
    weaksignal.write(study)
    weaksignal.analyze(study)
    assert weaksignal.write(study).answered == [] and len(model.requests) == 2
    other = " ".join([STATEMENTS[1], STATEMENTS[0].replace(".", " soon.")])
    run = weaksignal.analyze(study.model_copy(update={"hypothesis": other}))
    assert [verdict.statement for verdict in run.shortlisted[0].written.verdicts] == [1]


def test_only_quotations_are_sent_and_only_when_asked(cli, study, model):
    for command in ("analyze", "digest"):
        assert cli(command, "--json").code == 0
    Path("study.toml").unlink()
    cli("write").failed_with("nothing was sent", "writing.url")
    assert not model.requests
    weaksignal.label(study, "s1", note="A private note")
    weaksignal.write(study, "s1")
    (request,) = model.requests
    assert request.headers["authorization"] == f"Bearer {KEY}"
    assert "tools" not in request.json and request.json["response_format"]["type"] == "json_schema"
    assert not any(part in request.body for part in (b"private", b".example", b".jsonl"))


@pytest.mark.parametrize(
    ("replies", "phrases"),
    [
        ([None], ["cannot be reached", "running"]),
        ([refusal(401, f"Incorrect API key provided: {KEY}")], ["401", "WEAKSIGNAL_WRITING_KEY"]),
        ([refusal(404, 'model "small" not found')], ["not found", "writing.model"]),
        ([refusal(400, "context length exceeded")] * 2, ["context length", "writing.model"]),
        ([refusal(503, "Loading model")] * 4, ["Loading model", "again later"]),
        ([Reply("", 429, {"Retry-After": "600"})], ["is busy", "10 minutes"]),
        ([Reply("<html>Welcome</html>")], ["OpenAI API", "/v1"]),
        ([Reply({"choices": []})], ["OpenAI API", "/v1"]),
        ([completion("As an assistant..."), completion(None)], ["JSON", "larger"]),
    ],
)
def test_each_failure_names_its_cause_and_its_fix(cli, study, model, replies, phrases):
    model.first = list(replies)
    outcome = cli("write")
    outcome.failed_with(*phrases)
    assert KEY not in outcome.err and not weaksignal.show(study, "s1").written


def test_answers_before_a_failure_are_kept_and_nonsense_is_asked_again(study, model):
    model.first = ["as usual", None]
    with pytest.raises(WritingError):
        weaksignal.write(study)
    model.first = [completion('{"name": "Cut off')]
    asked = weaksignal.write(study)
    assert (asked.cached, asked.unusable) == (["s1"], ["s2"])
    model.first = [refusal(400, "Unsupported parameter: 'max_tokens'")]
    assert weaksignal.write(study).answered == ["s2"]
    assert set(model.requests[-1].json) == {"model", "messages"}


QUESTION = Question(
    ["solar power"],
    [
        Quotation(
            sentence="Solar panels run 1,200 concentrators in rural clinics.",
            document=Reference("a"),
        ),
        Quotation(sentence="Die Anlage läuft mit Sonne.", document=Reference("b", read_as="de")),
    ],
    {2: "Clinics will make their own oxygen."},
    "en",
)


def checked(**answer):
    text = json.dumps({"name": "Solar clinics", "summary": []} | answer)
    return usable(QUESTION, f"<think>{{ hm }}</think>```json\n{text}\n```", Analyzers().stems)


@pytest.mark.parametrize(
    ("text", "evidence", "kept"),
    [
        ("Rural clinics now use solar panels.", [1, 9], "Rural clinics now use solar panels."),
        (
            "**Solar** panels run\n1200 concentrators [1].",
            [1],
            "Solar panels run 1200 concentrators.",
        ),
        ("The plant runs on sunlight.", [2], "The plant runs on sunlight."),
        ("Rural clinics now use solar panels.", [], None),
        ("Rural clinics now use solar panels.", [0, -1, 3], None),
        ("Rural clinics now use solar panels.", "the first", None),
        ("Solar panels run 5,000 concentrators.", [1], None),
        ("Investors expect record profits from solar shares.", [1], None),
        ("Solar panels run clinics, see https://a.example", [1], None),
        ("Solar panels run <b>clinics</b>.", [1], None),
    ],
)
def test_a_claim_is_plain_and_rests_on_what_it_cites(text, evidence, kept):
    answer = checked(summary=[{"text": text, "evidence": evidence}])
    assert [claim.text for claim in answer.summary] == ([kept] if kept else [])
    assert answer.dropped == (not kept)


def test_verdicts_and_names_are_checked_too():
    sound = {
        "statement": 2,
        "verdict": "supports",
        "text": "Clinics run concentrators.",
        "evidence": [1],
    }
    changes = [
        {"statement": 1},
        {"evidence": []},
        {"text": QUESTION.statements[2]},
        {"verdict": "proves"},
        {"verdict": "neither"},
        {},
    ]
    answer = checked(name="Buy cheap watches", verdicts=[sound | change for change in changes])
    assert ([each.statement for each in answer.verdicts], answer.dropped) == ([2], 4)
    assert (answer.name, checked().name) == ("", "Solar clinics")
