"""A digest tells each piece of news once, and loses none."""

import gzip
import json
import random
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import pytest
from loopback import Reply, serve
from made_up import text_on, vocabulary, write_lines
from made_up_weeks import begin, day_of, feed, story, usual_week

import weaksignal
from weaksignal.errors import SettingsError, SourceError
from weaksignal.jobs import analyze as analyzing
from weaksignal.settings import Crawl
from weaksignal.study import composing


def holding(study, name):
    """The ids of the signals that are mostly this story's documents."""
    return {
        pattern.id
        for pattern in weaksignal.latest_run(study).patterns
        if 2 * sum(each.startswith(f"{name}-") for each in pattern.documents)
        > len(pattern.documents)
    }


def test_a_story_is_announced_once_and_survives_removal_and_copying(any_store, tmp_path):
    study = any_store
    assert begin(study).since is None
    feed(study, 3, usual_week(3) + story("comet", 3, 9))
    peeked = weaksignal.digest(study, peek=True)
    digest = weaksignal.digest(study)
    assert (digest.number, digest.documents) == (2, 209)
    assert digest.entered == peeked.entered
    (news,) = digest.entered
    assert news.signal in holding(study, "comet")
    assert news.quotation.document.id.startswith("comet-3")
    assert weaksignal.last_digest(study) == weaksignal.digest(study, last=True) == digest

    feed(study, 3, usual_week(3) + story("comet", 3, 9))
    again = weaksignal.digest(study)
    assert again.is_quiet and not again.documents
    assert weaksignal.last_digest(study) == digest

    feed(study, 4, usual_week(4) + story("comet", 4, 10))
    pending = weaksignal.digest(study, peek=True)
    assert not pending.entered and not pending.novel
    quoted = [news.quotation.document.id, pending.reading[0].quotation.document.id]
    weaksignal.remove(study, *quoted)
    copy = study.model_copy(update={"store": str(tmp_path / "copy.db")})
    weaksignal.reindex(study, copy.store)
    for each in (study, copy):
        last, following = weaksignal.last_digest(each), weaksignal.digest(each)
        assert last.entered[0].signal == news.signal and following.reading
        assert not any(
            f'"{name}"' in d.model_dump_json() for name in quoted for d in (last, following)
        )


def test_a_quiet_week_is_one_line(cli, study):
    begin(study)
    feed(study, 3, usual_week(3))
    assert cli("digest").out == "Digest 2: nothing stands out in 200 new documents (25 Mar 2024).\n"
    assert cli("digest").out.startswith("Nothing new since the digest of ")


def test_files_and_a_file_that_cannot_be_written(cli, study):
    begin(study)
    feed(study, 3, usual_week(3) + story("comet", 3, 9))
    Path("mine.md").write_text("My notes")
    cli("digest", "mine.md").failed_with("mine.md exists already", "--force")
    cli("digest", "week.pdf").failed_with(".md, .html or .json")
    assert cli("digest", "week.md").out == "Wrote week.md\n"
    assert "## New on the shortlist" in Path("week.md").read_text("utf-8")
    for name in ("week.html", "week.json", "week.md"):
        assert cli("digest", name, "--last").code == 0
    assert "New on the shortlist</h2>" in Path("week.html").read_text("utf-8")
    assert (
        json.loads(Path("week.json").read_text("utf-8")) == cli("digest", "--last", "--json").json
    )
    again = weaksignal.index(study, "week.md", "week.html", "week.json", "week-3.jsonl")
    assert [skip.reason for skip in again.skipped] == ["our own output"] * 3


def test_a_class_is_crossed_once_and_not_taken_straight_back(study):
    begin(study)
    told = []
    for week, count in enumerate([6, 16, 0, 0], 3):
        feed(study, week, usual_week(week) + story("comet", week, count))
        digest = weaksignal.digest(study)
        told += [(week, "entered", news.signal_class) for news in digest.entered]
        told += [(week, news.class_before, news.signal_class) for news in digest.crossed]
    assert told == [(3, "entered", "weak"), (4, "weak", "strong")]


def test_a_watched_topic_moves_once_and_is_then_read(cli, study):
    begin(study)
    rare, fading = (
        weaksignal.watch(study, vocabulary(name, 12)[0]).signal.id for name in ("comet", "large")
    )
    assert weaksignal.digest(study).is_quiet
    for week in (3, 4):
        records = [record for record in usual_week(week) if not record["id"].startswith("large")]
        feed(study, week, records + story("comet", week, 1))
        shown = cli("digest", "--peek").out
        digest = weaksignal.digest(study)
        moves = {news.signal: news.direction for news in digest.moved}
        assert moves == ({rare: "up", fading: "down"} if week == 3 else {})
    assert digest.reading[0].quotation.document.id == "comet-4-0"
    assert "Worth reading" in shown and "https://www.site0.example/comet/4" in shown


def test_what_is_dismissed_is_not_told_and_analyses_keep_apart(study):
    other = study.model_copy(update={"name": "other"})
    begin(study)
    weaksignal.analyze(other)
    weaksignal.digest(other)
    feed(study, 3, usual_week(3) + story("comet", 3, 9))
    weaksignal.analyze(other)
    for signal in holding(study, "comet"):
        weaksignal.label(study, signal, dismissed=True)
    assert weaksignal.digest(study).is_quiet
    assert [news.documents for news in weaksignal.digest(other).entered] == [9]


def test_new_subjects_too_small_for_a_signal_and_no_reprints(study):
    begin(study)
    odd = {"id": "odd", "text": ". ".join(vocabulary("odd", 60)), "lang": "en", "date": day_of(3)}
    old = usual_week(2)[0]
    reprint = old | {
        "id": "reprint",
        "url": None,
        "text": f"{old['text']} More.",
        "date": day_of(3),
    }
    feed(study, 3, [*usual_week(3), *story("comet", 3, 3), odd, reprint])
    digest = weaksignal.digest(study)
    assert digest.documents == 204 and not digest.entered
    assert [sorted(group.documents) for group in digest.novel] == [
        ["comet-3-0", "comet-3-1", "comet-3-2"],
        ["odd"],
    ]
    assert set(digest.novel[0].terms[0].split()) <= set(vocabulary("comet", 12))
    feed(study, 4, usual_week(4) + story("comet", 4, 14))
    later = weaksignal.digest(study)
    assert [news.noted_in for news in later.entered] == [digest.number] and not later.novel


def test_a_new_subject_is_found_where_all_documents_are_from_one_site(study):
    def on_one_site(records):
        return [record | {"url": f"https://papers.example/{record['id']}"} for record in records]

    feed(study, 2, on_one_site([record for week in range(3) for record in usual_week(week)]))
    weaksignal.digest(study)
    feed(study, 3, on_one_site(usual_week(3) + story("comet", 3, 3)))
    assert [(len(g.documents), g.sources) for g in weaksignal.digest(study).novel] == [(3, 1)]


def test_a_run_of_format_1_gives_a_first_digest(cli):
    packed = Path(__file__).parent / "fixtures/format-1.sqlite.gz"
    Path("study.db").write_bytes(gzip.decompress(packed.read_bytes()))
    first = cli("digest", "--json").json["entered"][0]
    assert first["reason"] == f"{first['documents']} documents" and first["quotation"]
    assert cli("analyze").code == 0
    assert cli("digest").out.startswith("Nothing new")


def test_a_digest_made_during_an_analysis_loses_and_repeats_nothing(study):
    begin(study)
    feed(study, 3, usual_week(3) + story("comet", 3, 9))
    weaksignal.index(study, write_lines(Path("more.jsonl"), usual_week(4)))
    keep_run, between = analyzing.keep_run, []

    def after_a_digest(store, draft):
        between.append(weaksignal.digest(study))
        return keep_run(store, draft)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(analyzing, "keep_run", after_a_digest)
        weaksignal.analyze(study)
    digests = [*between, weaksignal.digest(study)]
    assert [(each.documents, len(each.entered)) for each in digests] == [(209, 1), (200, 0)]


def test_a_source_that_stops_is_reported_once(study):
    def week_of(week, *, with_wire):
        records = usual_week(week)
        for record in records[:: 8 if with_wire else len(records)][1:]:
            record["url"] = f"https://wire.example/{record['id']}"
        return records

    feed(study, 2, [record for week in range(3) for record in week_of(week, with_wire=True)])
    silent = [weaksignal.digest(study).silent]
    for week, with_wire in ((3, False), (4, False)):
        feed(study, week, week_of(week, with_wire=with_wire))
        silent.append(weaksignal.digest(study).silent)
    assert [[each.source for each in found] for found in silent] == [[], ["wire.example"], []]
    assert "nothing since 2024-03-18" in silent[1][0].reason


def test_a_failing_address_is_reported_each_time_that_it_stops(study):
    begin(study)
    empty_feed = '<rss version="2.0"><channel><title>News</title></channel></rss>'
    status, reported = 200, []

    def answer(request):
        if request.path == "/robots.txt":
            return Reply("", 404)
        return Reply(empty_feed, status, {"content-type": "application/rss+xml"})

    with serve(answer) as url:
        for status in (404, 404, 200, 404):  # noqa: B007
            with suppress(SourceError):
                weaksignal.index(study.model_copy(update={"crawl": Crawl(delay=0)}), f"{url}/feed")
            reported.append([each.source for each in weaksignal.digest(study).silent])
    assert reported == [[f"{url}/feed"], [], [], [f"{url}/feed"]]


def test_weeks_without_any_document_are_reported(study, monkeypatch):
    class Clock(datetime):
        week = 2

        @classmethod
        def now(cls, zone):
            return datetime.fromisoformat(day_of(cls.week)).replace(tzinfo=zone)

    monkeypatch.setattr(composing, "datetime", Clock)
    begin(study)
    silent = []
    for Clock.week in range(3, 8):
        if Clock.week < 5:
            feed(study, Clock.week, usual_week(Clock.week, 50))
        silent.append([each.source for each in weaksignal.digest(study).silent])
    assert silent == [[], [], [], ["All sources"], []]


def test_bad_input(cli, study, source):
    weaksignal.index(study, source)
    cli("digest").failed_with("weaksignal analyze")
    cli("digest", "--last").failed_with("no digest yet")
    with pytest.raises(SettingsError, match="only looks"):
        weaksignal.digest(study, peek=True, last=True)


@pytest.mark.parametrize("was_named", [False, True])
def test_documents_are_the_first_only_if_no_earlier_one_has_the_name(study, was_named):
    """The earlier one is a reprint with one more sentence, and so is in no signal."""
    words, rng = vocabulary("comet", 12), random.Random(0)
    weeks = [record for week in range(3) for record in usual_week(week)]
    shared = text_on(vocabulary("shared", 600), rng, sentences=150)
    weeks[0]["text"] = f"{shared} {text_on(vocabulary('a'), rng, sentences=8)}"
    if was_named:
        weeks[1]["text"] = f"{shared} {' '.join(f'{words[0]} {word}' for word in words)}."
    feed(study, 2, weeks)
    weaksignal.digest(study)
    feed(study, 3, usual_week(3) + story("comet", 3, 9))
    (news,) = weaksignal.digest(study).entered
    assert news.documents == len(weaksignal.show(study, news.signal).documents) == 9
    assert news.reason.endswith("the first on it") != was_named
