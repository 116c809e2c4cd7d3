"""Bring every recipient up to the last digest, sending none twice."""

from collections.abc import Sequence
from typing import Protocol

from weaksignal.errors import DeliveryError, SettingsError
from weaksignal.indexer.stores import Store
from weaksignal.indexer.stores.state import DELIVERED
from weaksignal.model.digests import Digest
from weaksignal.report.delivery import webhook
from weaksignal.report.delivery.mail import Mail
from weaksignal.settings import Delivery, secret
from weaksignal.study.digests import mark_as_read, stored_digest, told_by


class Channel(Protocol):
    recipients: list[str]

    def send(self, digest: Digest, recipients: Sequence[str]) -> dict[str, str]:
        """Returns why each refused recipient was. Raises DeliveryError if it reached nobody."""


def channels_of(settings: Delivery) -> list[Channel]:
    channels: list[Channel] = [Mail(settings)] if settings.mail_to else []
    if address := secret(webhook.VARIABLE):
        channels.append(webhook.Webhook(address, settings))
    if not channels:
        raise SettingsError(
            "There is nowhere to send the digest. Set digest.mail_to and digest.smtp_host in "
            f"study.toml, or {webhook.VARIABLE} in the environment."
        )
    return channels


def enrol(store: Store, name: str, channels: Sequence[Channel], first: int) -> None:
    """A new recipient gets the digests from number `first` on."""
    new = {recipient: first - 1 for channel in channels for recipient in channel.recipients}
    store.write_state(DELIVERED, {name: new | _delivered(store, name)})


def deliver(store: Store, name: str, channels: Sequence[Channel]) -> list[str]:
    """Returns those who were sent anything. One channel's failure does not hold up another."""
    reached: list[str] = []
    problems: list[str] = []
    for channel in channels:
        waiting = list(channel.recipients)
        try:
            while outcome := _send_next(store, name, channel, waiting):
                sent, refused = outcome
                reached += sent
                problems += refused.values()
                waiting = [recipient for recipient in waiting if recipient not in refused]
        except DeliveryError as error:
            problems.append(str(error))
    reached = list(dict.fromkeys(reached))
    if problems:
        others = f"Sent to {', '.join(reached)}. " if reached else ""
        raise DeliveryError(
            f"{' '.join(problems)} {others}No news is lost: the next `weaksignal digest --send` "
            "delivers what is missing."
        )
    return reached


def _send_next(
    store: Store, name: str, channel: Channel, waiting: Sequence[str]
) -> tuple[list[str], dict[str, str]] | None:
    """The oldest digest that anybody lacks. The lock keeps another command from sending it too."""
    with store.exclusive():
        delivered, last = _delivered(store, name), told_by(store, name).number
        number = 1 + min((delivered[recipient] for recipient in waiting), default=last)
        if number > last or not (digest := stored_digest(store, name, number)):
            return None
        due = [recipient for recipient in waiting if delivered[recipient] < number]
        is_stale = digest.is_quiet and number < last
        refused = {} if is_stale else channel.send(digest, due)
        done = [recipient for recipient in due if recipient not in refused]
        store.write_state(DELIVERED, {name: delivered | dict.fromkeys(done, number)})
        if done and number == last:
            mark_as_read(store, name)
        return [] if is_stale else done, refused


def _delivered(store: Store, name: str) -> dict[str, int]:
    return dict(store.read_state(DELIVERED, [name]).get(name, {}))
