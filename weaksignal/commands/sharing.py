"""Commands that hand results to others."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import weaksignal
from weaksignal.commands import options
from weaksignal.commands.options import study_from


def report(
    output: Annotated[Path, Argument(metavar="[FILE]")] = Path("report.html"),
    name: options.Name = None,
    store: options.Store = None,
    study_name: options.StudyName = None,
    config: options.Config = None,
) -> None:
    """Write one self-contained HTML page.

    Example: weaksignal report oxygen.html
    """
    from weaksignal.report.console import say

    study = study_from(config, store=store, study=study_name, name=name)
    say(f"Wrote {weaksignal.write_report(study, output)}")


def export(
    output: Annotated[Path, Argument(metavar="FILE", help="Ends with .xlsx, .csv or .jsonl.")],
    tables: Annotated[
        list[str] | None,
        Option(
            "--table", metavar="NAME", help="signals, assignments, ideas or history. Default: all."
        ),
    ] = None,
    name: options.Name = None,
    store: options.Store = None,
    study_name: options.StudyName = None,
    config: options.Config = None,
) -> None:
    """Write signals, assignments, ideas and history as flat tables.

    Example: weaksignal export oxygen.xlsx
    """
    from weaksignal.report.console import say

    study = study_from(config, store=store, study=study_name, name=name)
    say(*(f"Wrote {path}" for path in weaksignal.export(study, output, tables or ())))


def kibana(
    url: Annotated[str, Option(help="Kibana's address.")] = "http://localhost:5601",
    space: Annotated[str | None, Option(metavar="ID", help="A Kibana space.")] = None,
    output: Annotated[Path | None, Option(metavar="FILE", help="Write NDJSON instead.")] = None,
    name: options.Name = None,
    store: options.Store = None,
    study_name: options.StudyName = None,
    config: options.Config = None,
) -> None:
    """Install the data views, saved searches and dashboard of a study on a cluster.

    Example: weaksignal kibana --url http://localhost:5601 --study oxygen
    """
    from weaksignal.report.console import say

    study = study_from(config, store=store, study=study_name, name=name)
    if output:
        output.write_text(weaksignal.kibana_objects(study), "utf-8")
        say(f"Wrote {output}. Import it in Kibana under Stack Management > Saved Objects.")
    else:
        say(f"The dashboard is at {weaksignal.install_kibana(study, url, space)}")
