"""Write a commented study.toml."""

import json
from importlib.resources import files
from pathlib import Path
from string import Template

from weaksignal.errors import SettingsError
from weaksignal.indexer.cleaning import one_line


def init(path: str | Path = "study.toml", hypothesis: str | None = None) -> Path:
    """An existing file is never overwritten."""
    template = Template(files("weaksignal").joinpath("study.toml").read_text("utf-8"))
    # A JSON string is a TOML string too.
    text = template.substitute(
        hypothesis=json.dumps(one_line(hypothesis or ""), ensure_ascii=False)
    )
    try:
        with Path(path).open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise SettingsError(f"{path} exists already. Edit it, or name another file.") from None
    return Path(path)
