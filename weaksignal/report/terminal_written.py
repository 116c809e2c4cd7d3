"""What a language model has written, in the terminal."""

from weaksignal.model.written import Asked, Claim, Written
from weaksignal.report.console import citation, say
from weaksignal.report.wording import counted


def print_written(written: Written, signal: str = "") -> None:
    say("", f"{signal}  Model-written, by {written.model}".strip(), style="bold")
    if written.name:
        say(f"  Suggested name: {written.name}")
    for claim in written.summary:
        _print_claim(claim.text, claim)
    for each in written.verdicts:
        _print_claim(
            f"Suggests that it {each.verdict} statement {each.statement}: {each.text}", each
        )


def print_asked(asked: Asked) -> None:
    counts = [f"{counted(len(asked.answered), 'signal')} written", f"{len(asked.cached)} unchanged"]
    if asked.dropped:
        counts.append(f"{counted(asked.dropped, 'claim')} dropped for lack of evidence")
    if asked.unusable:
        counts.append(f"no usable answer for {', '.join(asked.unusable)}")
    say(f"{'; '.join(counts)}.")
    for signal, written in asked.written.items():
        print_written(written, signal)


def _print_claim(line: str, claim: Claim) -> None:
    say(f"  {line}")
    say(*dict.fromkeys(f"    {citation(each.document)}" for each in claim.cites), style="dim")
