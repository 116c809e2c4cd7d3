"""Export the translations, and take the analyst's corrections."""

from pathlib import Path

from weaksignal.errors import SourceError
from weaksignal.indexer.readers import read_table
from weaksignal.indexer.stores import open_store
from weaksignal.indexer.stores.state import CORRECTIONS
from weaksignal.indexer.text.cleaning import one_line
from weaksignal.model.indexing import GlossaryEntry
from weaksignal.settings import Study
from weaksignal.study.outputs import write_tables
from weaksignal.study.translations import machine_glossary


def glossary(
    study: Study, output: str | Path | None = None, *, force: bool = False
) -> list[GlossaryEntry]:
    """The translations in use, the most frequent first. They are also written to `output`.

    A file that holds anything else, such as your corrections, is replaced only with `force`.
    """
    with open_store(study) as store:
        target, machine = machine_glossary(store, study)
        corrections = store.read_state(CORRECTIONS)
        entries = [
            GlossaryEntry(
                language=language,
                word=word,
                translation=corrections.get(key, meaning),
                documents=documents,
                corrected=key in corrections,
            )
            for language, rows in machine.items()
            for word, meaning, documents in rows
            for key in [f"{language}/{target}/{word}"]
        ]
        entries.sort(key=lambda entry: -entry.documents)
        if output:
            table = list(GlossaryEntry.model_fields), [entry.model_dump() for entry in entries]
            write_tables(store, "glossary", Path(output), {"glossary": table}, force=force)
    return entries


def correct_glossary(study: Study, corrections: str | Path) -> int:
    """Rows that differ from the machine's translation win from now on. Returns their number.

    An empty translation drops the word, and the machine's takes a correction back.
    """
    rows = read_table(Path(corrections), text="word", title="translation", language="language")
    with open_store(study) as store:
        target, machine = machine_glossary(store, study)
        usual = {(code, word): meaning for code in machine for word, meaning, _ in machine[code]}
        changes = {}
        for row in rows:
            language, word, meaning = (
                row.reference.language,
                one_line(row.text),
                row.reference.title,
            )
            if not language or not word:
                raise SourceError(f"{row.place} needs a word and a language, such as de.")
            if "?" in word + (meaning or ""):  # saved in an encoding that lacks one of its letters
                continue
            is_usual = usual.get((language, word)) == (meaning or "")
            changes[f"{language}/{target}/{word}"] = None if is_usual else meaning or ""
        before = store.read_state(CORRECTIONS)
        store.write_state(
            CORRECTIONS, {key: new for key, new in changes.items() if before.get(key) != new}
        )
    return sum(meaning is not None for meaning in changes.values())
