"""Made-up records, for pages that must show a case that a scan seldom gives."""

from weaksignal import Study
from weaksignal.model.briefing import Briefing, Coverage, Outline
from weaksignal.model.documents import Reference
from weaksignal.model.records import Assignment, Compared, Funnel, Growth, Pattern, Point, Run

PERIOD_SIZE = 1000


def points(counts):
    return [
        Point(period=period, documents=n, share=n / PERIOD_SIZE, signal_class="faint", thin=False)
        for period, n in counts.items()
    ]


def signal(number, now=10, growth=5, **changes):
    name, signal_id = changes.get("name", f"Topic {number}"), f"s{number}"
    about = Reference(
        f"d{number}", f"Paper {number}", f"https://journal.example/{number}", "2024-05-17", "en"
    )
    sentence = f"{name} is a made-up subject that several papers have taken up."
    evidence = Assignment(
        signal=signal_id, document=about, impact=1, evidence=sentence, marks={}, reprints=[]
    )
    values = {
        "id": signal_id,
        "signal_class": "faint",
        "name": name,
        "share": now / PERIOD_SIZE / 2,
        "share_now": now / PERIOD_SIZE,
        "terms": [name.lower()],
        "related": None,
        "documents": [f"d{number}-{n}" for n in range(now + 2)],
        "evidence": [evidence],
        "status": "new",
        "growth": Growth(ratio=growth, low=growth / 2, high=growth * 2),
        "history": points({"2021": 0, "2022": 1, "2023": 1, "2024": now}),
    }
    empty = ("relatedness", "statements", "reprints", "languages", "countries", "sources")
    return Pattern(**values | {field: [] for field in empty} | changes)


def run_of(signals, shortlist=None, **changes):
    size = 4 * PERIOD_SIZE
    compared = Compared(
        now="2024", now_documents=PERIOD_SIZE, before="2021-2023", before_documents=3 * PERIOD_SIZE
    )
    values = {
        "id": "run",
        "name": "main",
        "created": "2025-02-03T10:00:00",
        "method": "stable",
        "hypothesis": None,
        "documents": size,
        "k": 20,
        "classes": {},
        "language": "en",
        "funnel": Funnel(
            read=size, skipped={}, stored=size, left_out={}, relevant=size, analysed=size
        ),
        "chosen": {},
        "settings": Study().model_dump(include={"analysis", "stop_words"}),
        "versions": {},
        "previous": None,
        "period": "year",
        "compared": compared,
        "shortlist": [each.id for each in signals[:shortlist]],
        "patterns": signals,
    }
    empty = ("statements", "sweep", "notes", "changes", "keywords")
    return Run(**values | {field: [] for field in empty} | changes)


def briefing_of(run, **changes):
    coverage = Coverage(first_date="2021", last_date="2024", sources={}, languages={"en": 1})
    values = {"outline": Outline(), "run": run, "top": run.shortlist[:5], "coverage": coverage}
    return Briefing(**values | changes)
