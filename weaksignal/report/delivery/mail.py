"""Mail a digest over SMTP, always with TLS."""

import smtplib
import ssl
from collections.abc import Sequence
from contextlib import closing, suppress
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate
from hashlib import sha256

from weaksignal.errors import DeliveryError, SettingsError
from weaksignal.model.digests import Digest
from weaksignal.posting import said_by_server, trusted_authorities
from weaksignal.report.digest import outline
from weaksignal.report.digest_formats import as_html, as_text
from weaksignal.settings import Delivery, secret

_USERNAME, _PASSWORD = "WEAKSIGNAL_SMTP_USERNAME", "WEAKSIGNAL_SMTP_PASSWORD"
# Other commands wait for the study's lock meanwhile.
_TIMEOUT_SECONDS = 20
# The port on which TLS starts at once (RFC 8314).
_TLS_PORT = 465


class Mail:
    def __init__(self, settings: Delivery) -> None:
        if not settings.smtp_host:
            raise SettingsError("Mail needs a server. Set digest.smtp_host in study.toml.")
        self.recipients = list(dict.fromkeys(settings.mail_to))
        self._host, self._port = settings.smtp_host, settings.smtp_port
        self._tls = settings.smtp_tls or ("implicit" if self._port == _TLS_PORT else "starttls")
        self._sender = settings.mail_from or self.recipients[0]
        self._username, self._password = secret(_USERNAME), secret(_PASSWORD)
        if self._username and not self._password:
            raise SettingsError(f"{_USERNAME} is set without a password. Set {_PASSWORD} too.")

    def send(self, digest: Digest, recipients: Sequence[str]) -> dict[str, str]:
        """Returns what went wrong for each recipient that the server refused."""
        message = self._message(digest, recipients)
        try:
            refused = self._submit(message, recipients)
        except smtplib.SMTPRecipientsRefused as error:
            # A server that hangs up names only the recipients that it had come to.
            refused = dict.fromkeys(recipients, next(iter(error.recipients.values())))
            refused |= error.recipients
        except OSError as error:
            server = f"The mail server {self._host}:{self._port}"
            raise DeliveryError(f"{server} {self._explained(error)}.") from None
        return {
            address: f"The mail server refused {address} ({code} {self._quoted(reply)}). Check "
            f"digest.mail_to, and set {_PASSWORD} if the server needs a login."
            for address, (code, reply) in refused.items()
        }

    def _message(self, digest: Digest, recipients: Sequence[str]) -> EmailMessage:
        message = EmailMessage(SMTP.clone(cte_type="7bit"))
        # "=?" would start an encoded word, which can hide a line break.
        message["Subject"] = outline(digest).subject.replace("=?", "= ?")
        message["From"], message["To"] = self._sender, ", ".join(recipients)
        message["Date"] = formatdate(localtime=True)
        # The same in every attempt, so that a mailbox can tell a second copy.
        identity = sha256(f"{digest.run} {digest.name} {digest.number}".encode()).hexdigest()
        message["Message-ID"] = f"<{identity[:24]}@{self._sender.rpartition('@')[2]}>"
        message["Auto-Submitted"] = "auto-generated"
        message.set_content(as_text(digest))
        message.add_alternative(as_html(digest), subtype="html")
        return message

    def _submit(
        self, message: EmailMessage, recipients: Sequence[str]
    ) -> dict[str, tuple[int, bytes]]:
        place, trusted = (self._host, self._port), trusted_authorities()
        with closing(
            smtplib.SMTP_SSL(*place, timeout=_TIMEOUT_SECONDS, context=trusted)
            if self._tls == "implicit"
            else smtplib.SMTP(*place, timeout=_TIMEOUT_SECONDS)
        ) as server:
            if self._tls == "starttls":
                server.starttls(context=trusted)
            if self._password:
                server.login(self._username or self._sender, self._password)
            refused = server.send_message(message, self._sender, list(recipients))
            with suppress(OSError):  # the mail has been accepted already
                server.quit()
        return refused

    def _explained(self, error: OSError) -> str:
        place = "Check digest.smtp_host, digest.smtp_port and digest.smtp_tls"
        match error:
            case smtplib.SMTPAuthenticationError():
                return (
                    f"refused the login ({error.smtp_code}). Check {_USERNAME} and {_PASSWORD}; "
                    "some providers need an app password"
                )
            case smtplib.SMTPNotSupportedError() if "STARTTLS" in str(error):
                return f"does not offer TLS, so nothing was sent. {place}"
            case smtplib.SMTPNotSupportedError():
                return f"takes no login. Unset {_PASSWORD}, or use its port for submission"
            case ssl.SSLCertVerificationError():
                return (
                    f"has a certificate that is not trusted ({error.verify_message}). Check "
                    "digest.smtp_host, or name your authority's certificate in SSL_CERT_FILE"
                )
            case smtplib.SMTPResponseException():
                return (
                    f"refused the mail ({error.smtp_code} {self._quoted(error.smtp_error)}). Check "
                    f"digest.mail_from, and set {_PASSWORD} if it needs a login"
                )
        return f"cannot be reached ({self._quoted(str(error))}). {place}"

    def _quoted(self, reply: bytes | str) -> str:
        return said_by_server(reply, [self._password])
