"""What every store must do, seen through the public functions."""

import random
from collections import Counter
from dataclasses import replace

import pytest
from made_up import WEAK, best_match, by_paper, collection, vocabulary, write_lines

import weaksignal
from weaksignal import Analysis
from weaksignal.errors import StoreError
from weaksignal.indexer.stores import Query, open_store

NOTES = [
    {"id": "n1", "title": "Own plant", "text": "It is new. The generators use zeolite beds.",
     "url": "https://www.a.example/1", "lang": "en", "date": "2024-05"},
    {"id": "n2", "text": "A generator with Li-ion cells cuts CO2. Beds of zeolite help.",
     "url": "https://b.example/2", "lang": "en"},
    {"id": "n3", "text": "Die Anlagen nutzen Zeolith.", "url": "https://b.example/3", "lang": "de"},
    {"id": "n4", "text": "Szpitale kupują generatory tlenu.", "lang": "pl", "authors": ["A", "B"]},
]  # fmt: skip


@pytest.fixture
def study(any_store):
    return any_store


@pytest.fixture
def notes(study, tmp_path):
    weaksignal.index(study, write_lines(tmp_path / "notes.jsonl", NOTES))
    return tmp_path / "notes.jsonl"


def found(study, query="", **filters):
    return sorted(hit.document.id for hit in weaksignal.search(study, query, **filters))


def changed(study, **fields):
    return study.model_copy(update=fields)


def test_documents_come_back_whole_and_in_the_order_asked(study, notes):
    with open_store(study) as store:
        fourth, first = store.documents(["n4", "missing", "n1"])
    assert first.sentences == ["Own plant", "It is new.", "The generators use zeolite beds."]
    assert (first.reference.date, first.reference.source) == ("2024-05", "a.example")
    assert (fourth.reference.authors, fourth.reference.source) == (("A", "B"), "A")


def test_indexing_twice_adds_nothing_and_a_change_replaces(study, notes):
    again = weaksignal.index(study, notes)
    assert (again.added, again.updated, again.unchanged) == (0, 0, 4)
    write_lines(notes, [NOTES[0] | {"text": "Only membranes now."}, *NOTES[1:]])
    again = weaksignal.index(study, notes)
    assert (again.added, again.updated, again.unchanged) == (0, 1, 3)
    assert found(study, "membranes") == ["n1"]
    assert found(study, "zeolite") == ["n2"]
    with open_store(study) as store, store.corpus() as corpus:
        every = corpus.sentences.document >= 0
        assert corpus.sentence_counts(every).sum() == corpus.counts.sum()


def test_term_vectors_count_the_stems_of_each_sentence(study, notes):
    with open_store(study) as store, store.corpus() as corpus:
        row = [entry.reference.id for entry in corpus.entries].index("n2")
        sentences = corpus.sentence_counts(corpus.sentences.document >= 0)
        first = sentences[[corpus.sentences.starts[row]]]
        terms = {corpus.words.terms[column] for column in first.indices}
        assert terms == {"generat", "li-ion", "cell", "cut", "co2"}
        assert (corpus.sentences.by_document(sentences) != corpus.counts).nnz == 0
        assert (corpus.words.sentence_counts != sentences).nnz == 0


def counted(about):
    authors = about.authors[:1] if about.source == about.site else ()
    return replace(about, id="", title=None, url=None, query=None, authors=authors)


def test_the_listing_has_every_document_once(study, notes, source, tmp_path, monkeypatch):
    monkeypatch.setattr("weaksignal.indexer.stores.cluster.texts._LISTED_A_SLICE", 4)
    odd = [{"id": "a b", "text": "Kelp.", "source": "Ü" * 100, "institutions": ["Z", "A"]}]
    odd += [{"id": "long", "text": "Kelp beds.", "institutions": [f"N{n:099}" for n in range(99)]}]
    weaksignal.index(study, source, write_lines(tmp_path / "odd.jsonl", odd))
    with open_store(study) as store:
        documents = list(store.documents(sorted(about.id for about in store.references())))
        assert store.count() == (406, sum(len(d.sentences) for d in documents))
        assert sorted(store.listing()) == [
            (d.reference.id, d.digest, len(d.sentences), counted(d.reference)) for d in documents
        ]
        assert store.versions() == store.versions([d.reference.id for d in documents])


def test_a_part_of_the_corpus_is_the_same_whatever_was_read_before(study, notes, source):
    def by_document(corpus):
        counts, words = corpus.counts, corpus.words
        return {
            entry.reference.id: (
                words.spelled(words.streams[row]),
                {words.terms[c]: counts[row, c] for c in counts[[row]].indices},
            )
            for row, entry in enumerate(corpus.entries)
        }

    weaksignal.index(study, source)
    with open_store(study) as store:
        with store.corpus() as corpus:
            whole = by_document(corpus)
        with store.corpus(["n3", "missing", "n2", "n3"]) as part:
            assert by_document(part) == {
                name: whole[name] for name in whole if name in ("n2", "n3")
            }
            assert set(part.words.terms) == {*whole["n2"][1], *whole["n3"][1]}
        with store.corpus([]) as nothing:
            assert nothing.counts.shape == (0, 0)
        found = store.streams(["missing", "n2"])
    stems = [found.stems[word] for word in found.streams[0]]
    assert (found.ids, Counter(filter(None, stems))) == (["n2"], whole["n2"][1])


def test_dates_are_counted_as_they_were_given(study, tmp_path):
    dates = ["2021", "2021-01", "2021-01-01", "2021-01-01", None]
    records = [{"id": n, "text": f"Kelp {n}.", "date": date} for n, date in enumerate(dates)]
    weaksignal.index(study, write_lines(tmp_path / "dated.jsonl", [*records, {"text": "Reed."}]))
    with open_store(study) as store:
        assert store.count_by_date(Query(["kelp"])) == Counter(dates)
        collected = next(store.references()).collected
        assert store.count_by_date(Query(dated_by="crawl")) == {collected: 6}
        assert store.count_by_date(Query(["zeolite"])) == {}


def test_a_large_value_of_the_state_is_replaced_and_deleted_whole(study, notes):
    first, second = ([f"{letter} ü {n}" for n in range(150_000)] for letter in "ab")
    with open_store(study) as store:
        for value in (first, second, "small", first, None):
            store.write_state("bases", {"large": value, "other": 1})
            expected = {"other": 1} | ({"large": value} if value else {})
            assert store.read_state("bases") == expected
            assert store.read_state("bases", ["large", "other"]) == expected


@pytest.mark.parametrize(
    ("query", "filters", "ids"),
    [
        ("generators", {"language": "en"}, ["n1", "n2"]),
        ("GENERATOR zeolite -cells", {}, ["n1"]),
        ('"zeolite beds"', {}, ["n1"]),
        ("Li-ion CO2", {}, ["n2"]),
        ("plant", {}, ["n1"]),
        ("Anlage", {}, ["n3"]),
        ("tlen", {}, ["n4"]),
        ("", {"source": "B.example"}, ["n2", "n3"]),
        ("", {"source": "a"}, ["n4"]),
        ("", {"language": "German"}, ["n3"]),
        ('zeolite* AND (beds" ^ \\', {}, ["n1", "n2"]),
        ("title:plant NEAR(x) '; DROP TABLE documents", {}, []),
    ],
)
def test_search(study, notes, query, filters, ids):
    assert found(study, query, **filters) == ids


def test_remove_by_id_source_or_file(study, notes):
    assert weaksignal.remove(study, "n1") == ["n1"]
    assert weaksignal.remove(study, "b.example") == ["n2", "n3"]
    assert found(study, "zeolite") == []
    assert weaksignal.remove(study, notes) == ["n4"]
    assert weaksignal.list_sources(study) == []


def test_odd_ids_and_text_are_stored_as_they_are(study, tmp_path):
    ids = ["x" * 2000, "a/b?c#d", "_all", "*", "ü 😀"]
    records = [{"id": name, "text": f"Zeolite \ud800 \0 number {name[:9]}"} for name in ids]
    weaksignal.index(study, write_lines(tmp_path / "odd.jsonl", records))
    assert found(study, "zeolite") == sorted(ids)


def test_a_run_is_stored_whole_and_tags_the_search(study, source, records):
    run = weaksignal.scan(study, source).run
    assert weaksignal.latest_run(study) == run
    assert min(best_match(run.of_class("weak"), theme, records) for theme in WEAK) > 0.9

    signal = run.of_class("weak")[0]
    assignments = weaksignal.list_assignments(study, signal.id)
    assert [row.document.id for row in assignments] == signal.documents
    texts = {record["id"]: record["text"] for record in records}
    assert all(row.evidence in texts[row.document.id] for row in assignments)
    assert found(study, signal=signal.id, limit=100) == sorted(signal.documents)
    weak = {document for pattern in run.of_class("weak") for document in pattern.documents}
    assert set(found(study, signal_class="weak", limit=400)) == weak
    hit = weaksignal.search(study, signal.terms[0], signal=signal.id)[0]
    assert signal.terms[0] in hit.sentence
    assert signal.id in [tag.id for tag in hit.signals]


def test_each_hypothesis_has_its_own_latest_run(study, source):
    first = weaksignal.scan(study, source).run
    other = weaksignal.analyze(changed(study, name="other", analysis=Analysis(method="paper")))
    second = weaksignal.analyze(changed(study, stop_words=["zeolite"]))
    assert [run.id for run in weaksignal.list_runs(study)] == [first.id, other.id, second.id]
    assert weaksignal.latest_run(study) == second
    assert weaksignal.latest_run(changed(study, name="other")) == other
    with open_store(study) as store:
        assert store.run(first.id) == first
        assert list(store.details(first.id).assignments())


def test_added_stop_words_need_no_new_index(study, source):
    word = weaksignal.scan(study, source).run.patterns[0].terms[0]
    run = weaksignal.analyze(changed(study, stop_words=[word.upper() + "S"]))
    assert word not in [term for pattern in run.patterns for term in pattern.terms]


def test_skips_are_kept_until_their_file_is_mended(study, notes):
    clean = notes.read_text()
    notes.write_text(clean + "{broken\n")
    weaksignal.index(study, notes)
    assert [(s.place, s.reason) for s in weaksignal.list_skipped(study)] == [
        (f"{notes}:5", "broken JSON")
    ]
    notes.write_text(clean)
    weaksignal.index(study, notes)
    assert weaksignal.list_skipped(study) == []


def test_reading_a_study_that_does_not_exist_says_so(study):
    with pytest.raises(StoreError, match="weaksignal scan"):
        weaksignal.list_runs(study)


@pytest.mark.parametrize("method", ["stable", "paper"])
def test_file_order_and_earlier_contents_do_not_change_the_signals(study, tmp_path, method):
    records = collection(theme_words=2)
    study = changed(
        study, analysis=Analysis(method=method), hypothesis=" ".join(vocabulary("common"))
    )
    first = weaksignal.scan(study, write_lines(tmp_path / "all.jsonl", records)).run
    weaksignal.remove(study, tmp_path / "all.jsonl")
    random.Random(1).shuffle(records)
    weaksignal.index(study, write_lines(tmp_path / "b.jsonl", records[:150]))
    again = weaksignal.scan(study, write_lines(tmp_path / "a.jsonl", records[150:])).run

    def signals(run):
        return [(p.id, p.signal_class, p.terms, p.documents) for p in run.patterns]

    assert signals(again) == signals(first)


def test_reindex_keeps_the_study(study, source):
    run = weaksignal.scan(study, source).run
    before = found(study, signal="s1", limit=100)
    assert weaksignal.reindex(study).documents == 400
    assert weaksignal.latest_run(study) == run
    assert found(study, run.patterns[0].terms[0]) != []
    assert found(study, signal="s1", limit=100) == before
    assert weaksignal.index(study, source).unchanged == 400


def test_a_study_is_copied_whole_either_way(study, source, notes, tmp_path):
    notes.write_text(notes.read_text() + "{broken\n")
    weaksignal.scan(study, source, notes)
    weaksignal.analyze(changed(study, name="other"))
    weaksignal.analyze(study)
    copy = changed(study, store=str(tmp_path / "copy.db"))
    for _ in range(2):
        weaksignal.reindex(study, copy.store)
    back = changed(
        study, cluster=study.cluster.model_copy(update={"study": study.cluster.study + "_b"})
    )
    back = changed(back, store=study.store.replace("study.db", "back.db"))
    weaksignal.reindex(changed(back, store=copy.store), back.store)

    def contents(place):
        with open_store(place) as store:
            documents = list(store.documents(sorted(about.id for about in store.references())))
            runs = [
                (
                    store.run(run.id),
                    [*store.details(run.id).assignments()],
                    [*store.details(run.id).left_out()],
                )
                for run in store.runs()
            ]
            return documents, runs, store.latest_run("other"), weaksignal.list_skipped(place)

    assert contents(study) == contents(copy) == contents(back)


def test_labels_ideas_and_history_last_through_runs_reindexing_and_copies(study, tmp_path):
    records = [r | {"date": str(2020 + number % 3)} for number, r in enumerate(collection())]
    signal = weaksignal.scan(study, write_lines(tmp_path / "dated.jsonl", records)).run.patterns[0]
    weaksignal.label(study, signal.id, name="Mine", note="A note.")
    mined = weaksignal.ideas(by_paper(study), problem=signal.evidence[0].evidence)
    assert signal.id in mined.ideas[0].signals
    weaksignal.trace(study, "year")
    weaksignal.analyze(study)
    weaksignal.reindex(study)
    weaksignal.reindex(study, tmp_path / "copy.db")
    for place in (study, changed(study, store=str(tmp_path / "copy.db"))):
        shown = weaksignal.show(place, signal.id)
        assert (shown.name, shown.label.note, len(shown.history)) == ("Mine", "A note.", 3)
        assert shown.ideas[0].text == mined.ideas[0].text


def test_each_language_is_stemmed_in_its_own_way(study, tmp_path):
    texts = {
        "Krankenhaus": "Die Krankenhäuser stellen den Sauerstoff auf dem eigenen Gelände her.",
        "hôpital": "Les hôpitaux produisent désormais leur oxygène sur place avec des générateurs.",
        "szpitale": "W szpitalach tlen jest teraz wytwarzany na miejscu, ponieważ to jest tańsze.",
        "nemocnice": "V nemocnicích se kyslík nyní vyrábí přímo na místě, protože je to levnější.",
        "spital": "Spitalele produc acum oxigenul la fața locului, pentru că este mai ieftin.",
    }
    records = [{"id": word, "text": text} for word, text in texts.items()]
    weaksignal.index(study, write_lines(tmp_path / "five.jsonl", records))
    for word, language in zip(texts, ["de", "fr", "pl", "cs", "ro"], strict=True):
        assert found(study, word, language=language) == [word]


def test_a_copy_never_overwrites_another_study(study, source, notes, tmp_path):
    other = changed(study, store=str(tmp_path / "other.db"))
    weaksignal.index(other, source)
    with pytest.raises(StoreError, match="that this study lacks"):
        weaksignal.reindex(other, study.store)
    assert len(found(study)) == 4
