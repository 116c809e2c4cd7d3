"""A document's words and sentences as bytes. Indexing makes these, and need not load SciPy."""

from hashlib import blake2b

from weaksignal.model.documents import Document

# Word ids with a fixed meaning. Real words follow.
SENTENCE_END, PUNCTUATION, NUMBER = range(3)
FIRST_WORD = 3
WORD_ID_TYPE = "<i4"  # as NumPy names it


def packed_word(word_id: int) -> bytes:
    return word_id.to_bytes(4, "little")


def outline_of(document: Document) -> bytes:
    """For each sentence, its fingerprint and the number of its paragraph."""
    return b"".join(
        [
            blake2b(sentence.lower().encode(), digest_size=8).digest()
            + number.to_bytes(4, "little")
            for number, paragraph in enumerate(document.paragraphs_with_title)
            for sentence in paragraph
        ]
    )
