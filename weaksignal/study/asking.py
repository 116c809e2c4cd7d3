"""Have a language model write of signals, asking nothing that it has answered before."""

from collections.abc import Sequence
from datetime import UTC, datetime

from weaksignal.errors import WritingError
from weaksignal.indexer.stores import Store
from weaksignal.language.chat import Chat
from weaksignal.model.records import Pattern, Run
from weaksignal.model.written import Asked, KeptWriting, Written
from weaksignal.progress import Progress
from weaksignal.study.answers import Usable, usable
from weaksignal.study.questions import INSTRUCTIONS, Question
from weaksignal.study.removing import no_longer_stored
from weaksignal.study.written import keep_writings, writings_of

# A model that cannot answer so many questions in a row will not answer the rest.
_MOST_NONSENSE = 3
_STEP = "Writing"


def ask_about(
    store: Store, chat: Chat, run: Run, signals: Sequence[Pattern], again: bool, progress: Progress
) -> Asked:
    """Each answer is kept at once, so a failure halfway costs none of them."""
    earlier = {} if again else writings_of(store, run.name)
    questions = {p.id: Question.about(p, run) for p in signals if p.evidence}
    cached = [
        signal
        for signal, question in questions.items()
        if signal in earlier and earlier[signal].question == question.key(chat.model)
    ]
    due = [signal for signal in questions if signal not in cached]
    answered: list[str] = []
    unusable: list[str] = []
    dropped = in_a_row = 0
    for done, signal in enumerate(due):
        progress(_STEP, done, len(due))
        question = questions[signal]
        answer = usable(
            question, chat.ask(INSTRUCTIONS, question.text, question.schema), store.stems
        )
        in_a_row = 0 if answer else in_a_row + 1
        if in_a_row == min(_MOST_NONSENSE, len(questions)):
            raise WritingError(
                f'The model "{chat.model}" does not answer with the JSON that it is asked for. '
                "Choose a larger one in writing.model, or an endpoint that supports JSON schemas."
            )
        if answer:
            _keep(store, run, signal, chat.model, question, answer)
            dropped += answer.dropped
        (answered if answer else unusable).append(signal)
    progress(_STEP, len(due), len(due))
    return Asked(answered=answered, cached=cached, unusable=unusable, dropped=dropped)


def _keep(
    store: Store, run: Run, signal: str, model: str, question: Question, answer: Usable
) -> None:
    written = Written(
        model=model,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        documents=sorted({quotation.document.id for quotation in question.quotations}),
        name=answer.name,
        summary=answer.summary,
        verdicts=answer.verdicts,
    )
    kept = KeptWriting(question=question.key(model), statements=run.statements, written=written)
    with store.exclusive():
        if not no_longer_stored(store, written.documents):
            keep_writings(store, run.name, writings_of(store, run.name) | {signal: kept})
