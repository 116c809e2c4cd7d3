import pytest

import weaksignal
from weaksignal import WeakSignalError
from weaksignal.model.briefing import Outline


def test_the_outline_is_kept_for_its_analysis_and_copied(any_store, source):
    first, second, *_ = weaksignal.scan(any_store, source).run.patterns
    weaksignal.outline_report(any_store, title="Our\nfield", signals=[second.name, first.id, "2"])
    outline = weaksignal.outline_report(any_store, summary="One.\r\n\r\nTwo.\x07")
    assert (outline.title, outline.summary) == ("Our field", "One.\n\nTwo.")
    assert outline.signals == [second.id, first.id]
    weaksignal.analyze(any_store)
    weaksignal.reindex(any_store, "copy.db")
    assert weaksignal.outline_report(weaksignal.Study(store="copy.db")) == outline
    assert weaksignal.outline_report(any_store.model_copy(update={"name": "other"})) == Outline()
    assert weaksignal.outline_report(any_store, title="", signals=[]) == Outline(
        summary=outline.summary, summary_of=outline.summary_of
    )


@pytest.mark.parametrize(
    ("given", "phrase"),
    [
        ({"signals": ["s999"]}, 'no signal "s999"'),
        ({"signals": ["s1"]}, "s1 is dismissed"),
        ({"title": "long " * 50}, "at most 200"),
    ],
)
def test_a_wrong_choice_changes_nothing(study, source, given, phrase):
    weaksignal.scan(study, source)
    weaksignal.label(study, "s1", dismissed=True)
    with pytest.raises(WeakSignalError, match=phrase):
        weaksignal.outline_report(study, summary="Lost", **given)
    assert weaksignal.outline_report(study) == Outline()
