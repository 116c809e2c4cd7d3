import csv
import os
import random
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import unavailable
from hypothesis import given
from hypothesis import strategies as st
from loopback import Reply, serve
from made_up import collection, write_lines

import weaksignal
from weaksignal import Study
from weaksignal.analysis.describe.profiles import Placement, Profiler
from weaksignal.analysis.prepare.vocabulary import Term, typing_errors
from weaksignal.indexer.stores import open_store
from weaksignal.indexer.text.languages import Detector, language_code
from weaksignal.language import NoTranslator, dictionaries
from weaksignal.language.nearest_words import compound_parts
from weaksignal.language.word_encoder import WordEncoder
from weaksignal.progress import silent
from weaksignal.settings import Translation
from weaksignal.study.preparation import documents_to_analyse, prepare

# Made-up texts are built from these pairs of English and German words.
THEMES = {
    "health": "hospital=Krankenhaus doctor=Arzt patient=Patient disease=Krankheit blood=Blut "
    "medicine=Medizin surgery=Chirurgie therapy=Therapie pain=Schmerz heart=Herz lung=Lunge "
    "virus=Virus fever=Fieber clinic=Klinik cancer=Krebs diagnosis=Diagnose",
    "money": "money=Geld price=Preis market=Markt tax=Steuer debt=Schulden profit=Profit "
    "credit=Kredit economy=Wirtschaft trade=Handel salary=Gehalt currency=Währung capital=Kapital "
    "investment=Investition budget=Budget company=Firma contract=Vertrag",
    "music": "music=Musik song=Lied guitar=Gitarre piano=Klavier concert=Konzert dance=Tanz "
    "melody=Melodie orchestra=Orchester singer=Sänger opera=Oper rhythm=Rhythmus choir=Chor "
    "album=Album violin=Violine composer=Komponist festival=Festival",
}
COMMON = "year=Jahr week=Woche city=Stadt report=Bericht question=Frage woman=Frau child=Kind "
COMMON += "morning=Morgen answer=Antwort street=Straße house=Haus month=Monat friend=Freund"
SIDES = {
    "en": (0, "The {} and the {} of the {} is with {}."),
    "de": (1, "Die {} und der {} ist mit {} für {}."),
}
WORDS = dict(pair.split("=")[::-1] for pair in " ".join([*THEMES.values(), COMMON]).split())


def bilingual(german_share=0.4):
    rng, records = random.Random(0), []
    for theme, count in {"health": 150, "money": 136, "music": 14}.items():
        for number in range(count):
            language = "de" if number < german_share * count else "en"
            side, frame = SIDES[language]
            topical, common = (
                [p.split("=")[side] for p in pairs.split()] for pairs in (THEMES[theme], COMMON)
            )
            text = " ".join(
                frame.format(*rng.sample(topical, 3), rng.choice(common)) for _ in range(3)
            )
            url = f"https://site{number}.{'de' if language == 'de' else 'co.uk'}/{theme}"
            records.append({"id": f"{theme}-{number}", "text": text, "url": url})
    return records


@pytest.fixture(scope="session")
def word_encoder():
    encoder = WordEncoder(Translation().model)
    try:
        encoder.embed(["word"])
    except NoTranslator as error:
        unavailable(f"needs the translation model: {error}")
    return encoder


@pytest.fixture
def model(word_encoder, monkeypatch):
    """Loaded once, and with few words beyond the study's, since each takes time."""
    monkeypatch.setattr("weaksignal.language.glossary.WordEncoder", lambda _: word_encoder)
    monkeypatch.setattr("weaksignal.language.glossary._COMMON_WORDS", 1500)


@pytest.fixture
def libretranslate():
    def answer(request):
        words = request.json["q"]
        sent.extend(words)
        return Reply({"translatedText": [WORDS.get(word, word) for word in words]})

    sent = []
    with serve(answer) as url:
        yield {"translator": "libretranslate", "url": url}, sent


def music_of(run):
    return next(p for p in run.of_class("weak") if p.documents[0].startswith("music"))


def scan(records, **settings):
    return weaksignal.scan(Study(**settings), write_lines(Path("d.jsonl"), records)).run


@pytest.mark.parametrize(
    ("text", "declared", "language"),
    [
        ("Das Krankenhaus stellt seinen Sauerstoff jetzt auf dem Gelände selbst her.", "en", "de"),
        ("El hospital produce ahora su propio oxígeno en el recinto con una planta.", None, "es"),
        ("2024年起医院现在自己生产氧气，因为这样更便宜，也更可靠，病人也更加安全。", None, "zh"),
        ("12 345 6789 2024 " * 20, None, None),
        ("DAS KRANKENHAUS STELLT SEINEN SAUERSTOFF JETZT SELBST HER.", None, "de"),
        ("Het ziekenhuis is in de stad, en we hebben er al over gesproken.", None, "nl"),
        ("Больница теперь сама производит кислород для своих пациентов.", "en", "ru"),
        ("The hospital now makes all of the oxygen that it needs on site.", "de", "en"),
        ("Nemocnica je v meste a na to, aby sa tam mohli liečiť, potrebuje kyslík.", None, "sk"),
        ("Oxygen plant", None, None),
        ("医院自己生产氧气", "en", "zh"),
        ("使用 PyTorch DataLoader 与 CUDA streams 加速 Transformer 训练", None, "zh"),
        ("病院が酸素を作る", None, "ja"),
        ("国立病院酸素製造装置導入", "ja", "ja"),
        ("병원이 산소를 생산한다", None, "ko"),
        ("The plant of 中国石油化工 now makes all of the oxygen that it needs.", None, "en"),
        ("Sauerstoff", "de", "de"),
    ],
)
def test_detection(text, declared, language):
    assert Detector("en").language(text, declared) == language


def test_a_table_is_given_no_foreign_language():
    rng = random.Random(0)
    labels = ["Qtr", "mln", "kg", "EUR", "DE", "FR", "Total", "Jan", "n/a"]
    for size in range(10, 200):
        numbers = [f"{rng.getrandbits(32):x}" for _ in range(size)]
        cells = [*numbers, *rng.choices(labels, k=size // 2)]
        rng.shuffle(cells)
        assert Detector("en").language(" ".join(cells)) in (None, "en")


def test_plain_prose_is_settled_without_the_model(monkeypatch):
    monkeypatch.setattr("weaksignal.indexer.text.languages._model", lambda: pytest.fail("asked"))
    assert Detector("en").language("The clinic makes all of the oxygen that it needs.") == "en"
    assert Detector("en").language("Die Klinik ist mit der Anlage und dem Preis zufrieden.") == "de"


@given(st.text(st.characters(), min_size=30))
def test_any_text_gives_a_two_letter_code_or_none(text):
    language = Detector("en").language(f"{text} zeolite membrane compressor valve\ud800\0\n")
    assert language is None or len(language) == 2


def test_declared_languages_are_read_in_their_usual_forms():
    codes = {"de-AT": "de", "GER": "de", "Deutsch": "de", "Spanish": "es", "chi": "zh"}
    codes |= {"Greek": "el", "nob": "no", "und": None, "Klingon": None, "": None}
    assert {declared: language_code(declared) for declared in codes} == codes


def test_a_short_hypothesis_has_a_language():
    assert Detector("en").of_hypothesis("Die Preise werden steigen.") == "de"
    assert Detector("en").of_hypothesis("Prices rise") == "en"


def test_german_compounds():
    known = {"sauerstoff", "anlage", "versorgung", "druck", "wechsel", "adsorption"}
    assert compound_parts("Sauerstoffanlage", known) == ["sauerstoff", "anlage"]
    assert compound_parts("Versorgungsanlage", known) == ["versorgung", "anlage"]
    assert compound_parts("Druckwechseladsorption", known) == ["druck", "wechsel", "adsorption"]
    assert compound_parts("Anlage", known) == []


def test_one_signal_across_languages_and_nothing_is_embedded_twice(model, monkeypatch):
    monkeypatch.setattr("weaksignal.language.glossary._COMMON_WORDS", 300)
    music = music_of(scan(bilingual()))
    assert sum(document.startswith("music") for document in music.documents) >= 12
    assert {part.value for part in music.languages if part.documents} == {"en", "de"}
    assert set(music.terms) <= set(WORDS.values())
    right = [row.translation.lower() == WORDS[row.word] for row in weaksignal.glossary(Study())]
    assert sum(right) >= 0.9 * len(right)

    monkeypatch.setattr(WordEncoder, "embed", lambda *_: pytest.fail("embedded again"))
    weaksignal.remove(Study(), "health-149")
    assert music_of(weaksignal.analyze(Study())).id == music.id


def test_a_study_with_no_text_in_the_language_of_its_hypothesis(model):
    hypothesis = "Music will matter to the hospital and the market."
    music = music_of(scan(bilingual(german_share=1), hypothesis=hypothesis))
    assert set(music.terms).isdisjoint(WORDS)
    assert {"music", "song"} <= set(" ".join(music.terms).split())


def test_the_foreign_documents_of_the_demo_are_in_their_themes(model):
    demo = Path(__file__).parent.parent / "examples" / "oxygen"
    study = Study(sources=[demo / "documents.jsonl", demo / "foreign.jsonl"])
    themes = weaksignal.scan(study).run.of_class("faint", "weak", "strong", "known")
    for word, numbers in {"cylinder": range(1, 31), "hydrogen": range(31, 40)}.items():
        german = {f"made-up-foreign-{number}" for number in numbers}
        theme = max(themes, key=lambda t: (len(german & set(t.documents)), len(t.documents)))
        assert word in " ".join(theme.terms).lower()
        assert len(german & set(theme.documents)) >= 0.75 * len(german)
        assert theme.languages[0].value == "en"
    meanings = {row.word: row.translation for row in weaksignal.glossary(study)}
    assert (meanings["solaire"], meanings["Wasserstoff"]) == ("solar", "hydrogen")


@pytest.mark.parametrize("name", ["static", "full"])
def test_a_study_file_may_name_the_model_as_it_used_to(name):
    assert Study(translation={"translator": name}).translation.translator == "local"


def test_a_broken_model_is_named(tmp_path):
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        (tmp_path / name).write_text("cut short")
    with pytest.raises(NoTranslator, match=r"cannot be read.*translation\.model"):
        WordEncoder(str(tmp_path)).embed(["Wort"])


def test_a_translated_document_has_a_phrase_in_any_order():
    meanings = {"Busse": "buses", "Wasserstoff": "hydrogen", "Wasserstoffbusse": "hydrogen buses"}
    texts = {
        "plain": ("en", "Hydrogen buses run."),
        "turned": ("en", "Buses with hydrogen stop often."),
        "turned in German": ("de", "Busse mit Wasserstoff sind leise."),
        "compound": ("de", "Wasserstoffbusse kosten Millionen."),
        "apart": ("de", "Busse fahren mit Wasserstoff."),
        "two clauses": ("de", "Es gibt Busse, Wasserstoff aber nicht."),
    }
    records = [{"id": name, "lang": code, "text": text} for name, (code, text) in texts.items()]

    def answer(request):
        return Reply({"translatedText": [meanings.get(word, word) for word in request.json["q"]]})

    with serve(answer) as url:
        study = Study(translation={"translator": "libretranslate", "url": url})
        weaksignal.index(study, write_lines(Path("d.jsonl"), records + bilingual(0)))
        with open_store(study) as store, store.corpus() as corpus:
            prepared = prepare(store, study, corpus, None, silent)
            analysed = documents_to_analyse(store, study, prepared)
            phrase = analysed.phrases.phrase(" ".join(store.stems(["hydrogen", "buses"], "en")))
            holders = analysed.phrases.mentions([phrase]).members.indices
    assert {analysed.ids[row] for row in holders} == {"plain", "turned in German", "compound"}


def test_evidence_is_glossed_and_profiles_mark_what_is_beyond_chance(libretranslate, cli):
    records = [r for r in bilingual(0.15) if "music" not in r["id"]]
    records += [r for r in bilingual(0.75) if "music" in r["id"]]
    music = music_of(scan(records, translation=libretranslate[0]))
    assert {part.value: part.deviation for part in music.languages} == {"de": "over", "en": "under"}
    assert music.countries[0].value == "DE"
    german = next(row for row in music.evidence if row.document.language == "de")
    word, gloss = next((word, gloss) for word, gloss in german.marks.items() if gloss)
    assert WORDS[word] == gloss
    assert f"{word} (= {gloss})" in cli("show", music.id).out


def test_a_topic_is_watched_in_translation_and_going_back_leaves_the_glossary(libretranslate):
    records = [r | {"date": str(2020 + number % 2)} for number, r in enumerate(bilingual())]
    scan(records, translation=libretranslate[0])
    study = Study(translation=libretranslate[0])
    saying = {r["id"] for r in records if "guitar" in r["text"] or "Gitarre" in r["text"]}
    topic = weaksignal.watch(study, "guitar").signal
    assert set(topic.documents) == saying
    assert {part.value for part in topic.languages if part.documents} == {"de", "en"}
    glossary = weaksignal.glossary(study)
    assert weaksignal.analyze(study, until="2020").documents <= len(records) / 2
    assert weaksignal.glossary(study) == glossary


def test_corrections_win_and_a_service_is_asked_once(libretranslate, cli):
    settings, sent = libretranslate
    scan(bilingual(), translation=settings)
    cli("glossary", "--export", "glossary.csv")
    with Path("glossary.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.reader(file))
    for row in rows:
        row[2] = "tune" if row[1] in ("Lied", "Melodie", "Musik") else row[2]
    with Path("glossary.csv").open("w", encoding="cp1252", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    assert cli("glossary", "--import", "glossary.csv", "--json").json == {"corrections": 3}
    assert "tune" in music_of(weaksignal.analyze(Study(translation=settings))).terms
    assert len(sent) == len(set(sent)) > 0
    assert not any(" " in word for word in sent)


def test_deepl_is_asked_as_its_documentation_says(monkeypatch):
    monkeypatch.setenv("DEEPL_API_KEY", "top-secret:fx")
    requests = []

    def answer(request):
        requests.append(request)
        if len(requests) == 2:
            return Reply({"message": "Quota exceeded"}, 456)
        return Reply({"translations": [{"text": WORDS[word]} for word in request.json["text"]]})

    with serve(answer) as url:
        settings = {"translator": "deepl", "url": url}
        interrupted = scan(bilingual(), translation=settings)
        whole = weaksignal.analyze(Study(translation=settings))
    assert "quota is used up" in interrupted.notes[0]
    assert "not translated" not in whole.funnel.left_out
    first = requests[0]
    assert (first.path, first.headers["authorization"]) == (
        "/v2/translate",
        "DeepL-Auth-Key top-secret:fx",
    )
    assert (first.json["source_lang"], first.json["target_lang"]) == ("DE", "EN-US")
    assert [len(request.json["text"]) for request in requests] == [50, 5, 5]
    assert "top-secret" not in interrupted.model_dump_json()


def test_without_a_translator_foreign_documents_are_left_out_and_counted(tmp_path):
    run = scan(bilingual(0.1), translation={"model": tmp_path})
    assert run.funnel.left_out["not translated"] == 31
    assert "has no config.json" in run.notes[0]


@pytest.mark.parametrize(("german_share", "language"), [(0, "en"), (1, "de")])
def test_a_study_in_one_language_fetches_nothing(monkeypatch, german_share, language):
    monkeypatch.setattr(
        "weaksignal.study.preparation.Translator", lambda *_: pytest.fail("translated")
    )
    stray = {
        "id": "stray",
        "text": "Les hôpitaux produisent désormais leur oxygène sur place avec des générateurs.",
    }
    run = scan([*bilingual(german_share), stray])
    assert (run.language, run.funnel.left_out["not translated"]) == (language, 1)
    assert not any("translat" in note for note in run.notes)


@pytest.mark.parametrize("method", ["stable", "paper"])
def test_a_small_minority_language_gives_no_signal_of_its_own(method):
    """Even with a translator that translates nothing."""
    with serve(lambda request: Reply({"translatedText": request.json["q"]})) as url:
        records = bilingual(0.04)
        translation = {"translator": "libretranslate", "url": url}
        run = scan(records, translation=translation, analysis={"method": method})
    for pattern in run.of_class("weak", "strong", "faint"):
        assert pattern.languages[0].value == "en" or pattern.languages[0].share <= 0.75


def test_no_profile_speaks_of_a_language_that_could_not_be_placed():
    with serve(lambda request: Reply({"translatedText": request.json["q"]})) as url:
        run = scan(bilingual(0.12), translation={"translator": "libretranslate", "url": url})
    assert any("in de are in a theme" in note for note in run.notes)
    themes = run.of_class("weak", "strong", "known")
    assert max(len(theme.documents) for theme in themes) > 100  # enough for a mark
    for theme in themes:
        parts = [*theme.languages, *theme.countries]
        assert not any(part.deviation for part in parts)
        assert all(part.documents for part in parts)


def test_a_phrase_that_translations_lack_marks_no_language():
    languages = ["en"] * 100 + ["de"] * 100
    placement = Placement(np.arange(200) >= 100, np.ones(200, bool), [])
    profiler = Profiler.of_single(languages, placement)

    def marks(members, phrases):
        theme = SimpleNamespace(members=np.array(members), phrases=phrases, is_watched=False)
        return {part.value: part.deviation for part in profiler(theme)}

    assert marks(range(30), ()) == {"en": "over", "de": "under"}
    assert marks(range(30), ("fuel cell",)) == {"en": None, "de": None}
    assert marks(range(100, 130), ("fuel cell",)) == {"en": None, "de": "over"}


def test_typing_errors_are_corrected_but_never_new_terms_or_names():
    words = {"hospital": 9, "hopsital": 1, "hospitall": 2, "Hosptial": 1, "filter": 9, "filer": 1}
    terms = [Term(word.lower(), word, count) for word, count in words.items()]
    assert typing_errors(terms, dictionaries.spelling_test("en")) == {"hopsital": ["hospital"]}
    assert scan(collection(), terms={"correct_typos": True}).of_class("weak")


def test_the_part_of_speech_filter():
    tagger = os.environ.get("WEAKSIGNAL_TEST_TAGGER")
    if not tagger:
        unavailable("needs the tagger extra, and a model's name in WEAKSIGNAL_TEST_TAGGER")
    records = bilingual(0)
    for record in records[-14:]:
        record["text"] += f" They sang loudly for {record['id']}, and we applauded them warmly."
    assert {"sang", "loudly"} & set(" ".join(music_of(scan(records)).terms).split())
    filtered = scan(records, terms={"parts_of_speech": ["NOUN", "PROPN"], "tagger": tagger})
    assert not {"sang", "loudly"} & set(" ".join(music_of(filtered).terms).split())
