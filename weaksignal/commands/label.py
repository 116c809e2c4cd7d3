"""`weaksignal label`."""

from typing import Annotated, Any, Literal

from typer import Argument, Option

import weaksignal
from weaksignal.commands import options
from weaksignal.commands.options import output_of, takes_study
from weaksignal.errors import SettingsError


@takes_study("--as")
def label(
    study: "weaksignal.Study",
    signal: Annotated[
        str | None, Argument(metavar="[SIGNAL]", help="A signal's id, such as s3.")
    ] = None,
    title: Annotated[str | None, Option("--name", help="Your name for it.")] = None,
    note: Annotated[str | None, Option()] = None,
    supports: Annotated[
        list[int] | None, Option(metavar="N", help="It supports statement N.")
    ] = None,
    contradicts: Annotated[
        list[int] | None, Option(metavar="N", help="It contradicts statement N.")
    ] = None,
    impact: Annotated[
        str | None, Option(metavar="LEVEL", help="How much it would matter: low, medium or high.")
    ] = None,
    horizon: Annotated[
        str | None,
        Option(metavar="TERM", help="When: short (2 years), medium (5 years) or long (later)."),
    ] = None,
    dismissed: Annotated[bool | None, Option("--dismiss/--restore", help="Hide it.")] = None,
    pinned: Annotated[
        bool | None, Option("--pin/--unpin", help="Follow it even when it fades.")
    ] = None,
    merge_into: Annotated[
        str | None, Option(metavar="SIGNAL", help="Make the two one signal.")
    ] = None,
    clear: Annotated[bool, Option("--clear", help="Remove its label first.")] = False,
    undo: Annotated[bool, Option("--undo", help="Take back the last change to a label.")] = False,
    as_json: options.Json = False,
) -> None:
    """Name, judge, rate, dismiss, pin or merge a signal. Labels last through new runs.

    Example: weaksignal label s3 --name "Solar oxygen" --supports 1 --impact high --pin
    """
    from weaksignal.report import terminal

    verdicts: dict[int, Literal["supports", "contradicts"]] = dict.fromkeys(
        supports or (), "supports"
    )
    if not verdicts.keys().isdisjoint(contradicts or ()):
        raise SettingsError("A signal cannot both support and contradict one statement.")
    verdicts.update(dict.fromkeys(contradicts or (), "contradicts"))
    said: dict[str, Any] = {
        "name": title,
        "note": note,
        "impact": impact,
        "horizon": horizon,
        "dismissed": dismissed,
        "pinned": pinned,
        "merge_into": merge_into,
    }
    if undo:
        if signal or verdicts or clear or any(value is not None for value in said.values()):
            raise SettingsError("--undo takes back the last change to any label. Give it alone.")
        output_of(weaksignal.undo_label(study), as_json, terminal.print_restored)
        return
    if signal is None:
        raise SettingsError("Name the signal to label, as in `weaksignal label s3 --pin`.")
    done = weaksignal.label(study, signal, verdicts=verdicts, clear=clear, **said)
    output_of(done, as_json, terminal.print_label)
