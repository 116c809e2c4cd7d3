"""Translation services. They get single words, and only when the analyst has chosen them."""

from collections.abc import Sequence
from typing import Any

import urllib3

from weaksignal.errors import SettingsError
from weaksignal.language import NoTranslator
from weaksignal.posting import NoAnswer, post
from weaksignal.retries import is_busy
from weaksignal.settings import Translation, secret

# DeepL's limit for one request.
WORDS_A_REQUEST = 50
# A LibreTranslate that has just started loads its model before it answers.
_TIMEOUT_SECONDS = 120
_DEEPL_TARGETS = {"en": "EN-US", "pt": "PT-PT", "no": "NB"}
_LIBRETRANSLATE_CODES = {"no": "nb"}
_ERROR_CHARACTERS = 200
_CAUSES = {403: "it refused the key", 456: "its quota is used up"}


def translate(words: Sequence[str], source: str, target: str, settings: Translation) -> list[str]:
    try:
        ask = _deepl if settings.translator == "deepl" else _libretranslate
        translations = ask(list(words), source, target, settings)
    except (ValueError, LookupError, TypeError):
        translations = []
    if len(translations) != len(words) or not all(isinstance(word, str) for word in translations):
        raise NoTranslator(f"{settings.translator} sent no translations; check translation.url")
    return translations


def _deepl(words: list[str], source: str, target: str, settings: Translation) -> list[str]:
    if not (key := secret("DEEPL_API_KEY")):
        raise SettingsError("DeepL needs a key. Set DEEPL_API_KEY, or choose another translator.")
    address = settings.url or f"https://api{'-free' if key.endswith(':fx') else ''}.deepl.com"
    body = {
        "text": words,
        "source_lang": "NB" if source == "no" else source.upper(),
        "target_lang": _DEEPL_TARGETS.get(target, target.upper()),
    }
    headers = {"Authorization": f"DeepL-Auth-Key {key}"}
    reply = _post(f"{address.rstrip('/')}/v2/translate", body, headers, "DEEPL_API_KEY")
    return [translation["text"] for translation in reply["translations"]]


def _libretranslate(words: list[str], source: str, target: str, settings: Translation) -> list[str]:
    source, target = (_LIBRETRANSLATE_CODES.get(code, code) for code in (source, target))
    body = {"q": words, "source": source, "target": target, "format": "text"}
    if key := secret("LIBRETRANSLATE_API_KEY"):
        body["api_key"] = key
    address = (settings.url or "http://localhost:5000").rstrip("/")
    return list(_post(f"{address}/translate", body, {}, "LIBRETRANSLATE_API_KEY")["translatedText"])


def _post(url: str, body: Any, headers: dict[str, str], key_name: str) -> Any:
    try:
        reply = post(url, body, headers, _TIMEOUT_SECONDS)
    except NoAnswer as cause:
        raise NoTranslator(f"{url} {cause}") from None
    if reply.status != 200:
        raise NoTranslator(f"{url} answered HTTP {reply.status}: {_cause(reply, key_name)}")
    return reply.json()


def _cause(reply: urllib3.BaseHTTPResponse, key_name: str) -> str:
    """LibreTranslate answers 400 for a missing key as for a missing language; its words differ."""
    try:
        said = " ".join((reply.json().get("error") or reply.json()["message"]).split())
    except (ValueError, LookupError, AttributeError):
        said = ""
    if key := secret(key_name):
        said = said.replace(key, "(the key)")
    quoted = f" ({said[:_ERROR_CHARACTERS]!r})" if said else ""
    if reply.status == 400 and "API key" in said:
        return f"it needs a key{quoted}; set {key_name}"
    if is_busy(reply.status):
        return f"it stayed busy{quoted}"
    usual = "it refused the request" if said else "it may lack that language"
    return _CAUSES.get(reply.status, usual) + quoted
