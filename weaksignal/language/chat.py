"""Ask a language model through the chat completions of an OpenAI-compatible endpoint."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from urllib3 import BaseHTTPResponse
from yarl import URL

from weaksignal.errors import SettingsError, WritingError
from weaksignal.posting import NoAnswer, is_private, post, said_by_server
from weaksignal.retries import is_busy
from weaksignal.settings import Writing, secret

_KEY = "WEAKSIGNAL_WRITING_KEY"
# An answer needs a few hundred tokens. The rest is room for a model that reasons first.
_MOST_TOKENS = 4000
_BAD_REQUEST = (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY)


class Chat:
    """The model is given no tools, so all that it can do is answer."""

    def __init__(self, settings: Writing) -> None:
        if not settings.url or not settings.model:
            raise SettingsError(
                "No language model is set, so nothing was sent. Set writing.url and writing.model "
                'in study.toml, as in "http://localhost:11434/v1" and "llama3.2".'
            )
        self.model, self._seconds, self._key = settings.model, settings.timeout, secret(_KEY)
        try:
            url = URL(settings.url)
        except ValueError as error:
            raise SettingsError(f"Setting writing.url: {error}.") from None
        if self._key and not is_private(url):
            raise SettingsError(f"{_KEY} would travel unencrypted. Use https:// in writing.url.")
        path = f"{url.path.rstrip('/').removesuffix('/chat/completions')}/chat/completions"
        self._url = str(url.with_path(path, keep_query=True))
        self._name = f"The language model at {url.with_query(None)}"
        self._takes_options = True

    def ask(self, instructions: str, question: str, schema: Mapping[str, Any]) -> str:
        """The text of the answer, which an endpoint that can will hold to the JSON `schema`."""
        messages = [
            {"role": "system", "content": instructions},
            {"role": "user", "content": question},
        ]
        plain = {"model": self.model, "messages": messages}
        shape = {"name": "answer", "strict": True, "schema": schema}
        options = {
            "temperature": 0,
            "max_tokens": _MOST_TOKENS,
            "response_format": {"type": "json_schema", "json_schema": shape},
        }
        reply = self._post(plain | options if self._takes_options else plain)
        if reply.status in _BAD_REQUEST and self._takes_options:
            # Each of the three is refused by some endpoint, or by some model.
            self._takes_options = False
            reply = self._post(plain)
        if reply.status != HTTPStatus.OK:
            said = said_by_server(reply.data, [self._key])
            raise WritingError(
                f"{self._name} answered HTTP {reply.status} ({said}). {_fix(reply)}."
            )
        try:
            content = reply.json()["choices"][0]["message"].get("content")
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise WritingError(
                f"{self._name} did not answer as the OpenAI API does. Check writing.url, which "
                "usually ends in /v1."
            ) from None
        return content if isinstance(content, str) else ""  # a refusal has none

    def _post(self, body: Mapping[str, Any]) -> BaseHTTPResponse:
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        try:
            return post(self._url, body, headers, self._seconds)
        except NoAnswer as cause:
            raise WritingError(
                f"{self._name} {cause}. Check that it is running and that writing.url is right. "
                "If it is only slow, raise writing.timeout."
            ) from None


def _fix(reply: BaseHTTPResponse) -> str:
    if reply.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        return f"Set {_KEY} to a key that it accepts"
    if is_busy(reply.status):
        return "Try again later"
    return "Check writing.model, and writing.url, which usually ends in /v1"
