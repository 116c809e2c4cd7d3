import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from json import loads

import pytest
from hypothesis import settings
from made_up import collection, write_lines

from weaksignal import Study
from weaksignal.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def study(tmp_path):
    return Study(store=tmp_path / "study.db")


@pytest.fixture
def records():
    return collection()


@pytest.fixture
def source(tmp_path, records):
    return write_lines(tmp_path / "documents.jsonl", records)


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return loads(self.out)

    def failed_with(self, *phrases):
        assert self.code == 1
        assert self.out == ""
        message = self.err.splitlines()[-1]
        assert message.startswith("Error: ")
        for phrase in phrases:
            assert phrase in message


@pytest.fixture
def cli(monkeypatch):
    """Runs the real entry point, in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["weaksignal", *map(str, arguments)])
        streams = [io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2)]
        with (
            redirect_stdout(streams[0]),
            redirect_stderr(streams[1]),
            pytest.raises(SystemExit) as stop,
        ):
            main()
        return Outcome(stop.value.code, *(s.buffer.getvalue().decode() for s in streams))

    return run


@pytest.fixture(params=["sqlite"])
def any_store(request, tmp_path):
    return Study(store=tmp_path / "study.db")
