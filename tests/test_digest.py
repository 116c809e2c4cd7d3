"""A digest tells each piece of news once, and loses none."""

import json
from pathlib import Path

import pytest
from made_up_weeks import begin, feed, story, usual_week

import weaksignal
from weaksignal.errors import SettingsError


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


def test_bad_input(cli, study, source):
    weaksignal.index(study, source)
    cli("digest").failed_with("weaksignal analyze")
    cli("digest", "--last").failed_with("no digest yet")
    with pytest.raises(SettingsError, match="Choose one"):
        weaksignal.digest(study, peek=True, last=True)
