"""Post a digest to a webhook. Its address is a secret, so no message repeats more than its host."""

from collections.abc import Sequence
from http import HTTPStatus

from yarl import URL

from weaksignal.errors import DeliveryError, SettingsError
from weaksignal.model.digests import Digest
from weaksignal.posting import NoAnswer, is_private, post, said_by_server
from weaksignal.report.delivery.chat import payload
from weaksignal.retries import is_busy
from weaksignal.settings import Delivery, WebhookFormat

VARIABLE = "WEAKSIGNAL_WEBHOOK_URL"
# Other commands wait for the study's lock meanwhile.
_TIMEOUT_SECONDS = 20
# A shorter part of the address is a word such as "api", which an error may well use.
_SHORTEST_SECRET = 6
_FORMATS_BY_DOMAIN: dict[str, WebhookFormat] = {
    "slack.com": "slack",
    "slack-gov.com": "slack",
    "discord.com": "discord",
    "discordapp.com": "discord",
    "logic.azure.com": "teams",
    "api.powerplatform.com": "teams",
    "webhook.office.com": "teams",
}


class Webhook:
    def __init__(self, address: str, settings: Delivery) -> None:
        try:
            url = URL(address, encoded=True)
            is_usable = url.host and url.port and is_private(url) and not url.user
        except ValueError:
            is_usable = False
        if not is_usable:
            raise SettingsError(
                f"{VARIABLE} must be an https:// address with no login in it. Copy it again."
            )
        self.recipients = ["webhook"]
        self._format = settings.webhook_format or format_of(url)
        # Otherwise Discord answers before it knows whether it has kept the message.
        self._url = url.update_query(wait="true") if self._format == "discord" else url

    def send(self, digest: Digest, recipients: Sequence[str]) -> dict[str, str]:
        """Only a rate limit is waited out. After any other failure it may have been posted."""
        url, body = self._url, payload(digest, self._format)
        try:
            reply = post(str(url), body, {}, _TIMEOUT_SECONDS, _is_rate_limit)
        except NoAnswer as cause:
            raise DeliveryError(f"The webhook at {url.host} {cause}. Check {VARIABLE}.") from None
        if 200 <= reply.status < 300:
            return {}
        fix = f"Check {VARIABLE}: the webhook may have been moved or deleted"
        if is_busy(reply.status):
            fix = "Try again later"
        elif reply.status in (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY):
            fix = f'It was sent in the format "{self._format}"; check digest.webhook_format'
        secrets = [*url.raw_parts[1:], *url.parts[1:], url.raw_query_string, *url.query.values()]
        said = said_by_server(
            reply.data, (part for part in secrets if len(part) >= _SHORTEST_SECRET)
        )
        raise DeliveryError(
            f"The webhook at {url.host} answered HTTP {reply.status} ({said}). {fix}."
        )


def _is_rate_limit(status: int) -> bool:
    return status == HTTPStatus.TOO_MANY_REQUESTS


def format_of(url: URL) -> WebhookFormat:
    """Mattermost runs on any host, and other services take its plain message too."""
    known = (kind for end, kind in _FORMATS_BY_DOMAIN.items() if f".{url.host}".endswith(f".{end}"))
    return next(known, "mattermost")
