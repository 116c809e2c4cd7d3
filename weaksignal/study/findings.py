"""Keep the themes that a run was made of, so that a merge need not search for them again."""

from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import replace
from hashlib import blake2b
from importlib.metadata import version
from typing import Any

import numpy as np
from pydantic_core import to_json

from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.emergence.outlook import plain_outlook
from weaksignal.analysis.emergence.rising import Outlook, Rise
from weaksignal.analysis.themes import Findings, Theme
from weaksignal.indexer.stores import Store
from weaksignal.indexer.stores.state import FINDINGS
from weaksignal.model.records import SweepPoint
from weaksignal.settings import Study
from weaksignal.study.tasks import RECORDED_SETTINGS


def inputs_of(study: Study, analysed: Analysed, fingerprint: str) -> str:
    """A hash of all that the themes depend on. They refer to documents and terms by number."""
    settings, counts = study.model_dump(include=RECORDED_SETTINGS), analysed.selection.counts
    asked = [version("weaksignal"), settings, analysed.statements.sentences, fingerprint]
    read = [analysed.ids, analysed.dates, analysed.corpus.words.terms, counts.nnz]
    digest = blake2b(to_json([*asked, *read, bool(analysed.statements.meanings)]), digest_size=16)
    digest.update(counts.sum(axis=0).tobytes())  # a corrected translation changes these
    return digest.hexdigest()


def keep_findings(
    store: Store,
    name: str,
    inputs: str,
    analysed: Analysed,
    found: Findings,
    outlook: Outlook | None,
) -> None:
    themes = [_plain(vars(theme)) for theme in found.themes]
    sweep = [point.model_dump() for point in found.sweep]
    kept = {"inputs": inputs, "found": _plain(vars(found)) | {"themes": themes, "sweep": sweep}}
    store.write_state(FINDINGS, {name: kept | {"outlook": outlook and _kept(outlook, analysed)}})


def kept_findings(
    store: Store, name: str, inputs: str, analysed: Analysed
) -> tuple[Findings, Outlook | None] | None:
    """None unless they were found from the same inputs."""
    kept = store.read_state(FINDINGS, [name]).get(name)
    if not kept or kept["inputs"] != inputs:
        return None
    themes = [
        Theme(**_with_arrays(theme | {"phrases": tuple(theme["phrases"])}))
        for theme in kept["found"]["themes"]
    ]
    sweep = [SweepPoint(**point) for point in kept["found"]["sweep"]]
    outlook = plain_outlook(analysed)
    return (
        Findings(**kept["found"] | {"themes": themes, "sweep": sweep}),
        outlook and _restored(outlook, kept["outlook"], analysed),
    )


def _kept(outlook: Outlook, analysed: Analysed) -> dict[str, Any]:
    test = {"rise_level": outlook.test.rise_level, "is_seasonal": outlook.test.is_seasonal}
    return {
        "test": _plain(test),
        "rises": [
            _plain(vars(rise)) | {"phrases": [*map(analysed.phrases.stems, rise.phrases)]}
            for rise in outlook.rises
        ],
        "subjects": None if outlook.subjects is None else sorted(map(int, outlook.subjects)),
    }


def _restored(plain: Outlook, kept: Mapping[str, Any], analysed: Analysed) -> Outlook:
    rises = [
        Rise(**_with_arrays(rise | {"phrases": [*map(analysed.phrases.phrase, rise["phrases"])]}))
        for rise in kept["rises"]
    ]
    subjects = None if kept["subjects"] is None else frozenset(kept["subjects"])
    return Outlook(replace(plain.test, **_with_arrays(kept["test"])), rises, subjects)


def _plain(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Arrays keep their bytes, so that they come back exactly."""

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return {"dtype": value.dtype.str, "bytes": b64encode(value.tobytes()).decode()}
        if isinstance(value, dict):
            return _plain(value)
        return value.item() if isinstance(value, np.generic) else value

    return {name: plain(value) for name, value in fields.items()}


def _with_arrays(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: np.frombuffer(bytearray(b64decode(value["bytes"])), value["dtype"])
        if isinstance(value, dict)
        else value
        for name, value in fields.items()
    }
