"""Digests reach real mail and HTTP servers on loopback: every one, and each once."""

import json
import re
import socket
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from email import message_from_bytes, policy
from pathlib import Path

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from hypothesis import example, given
from hypothesis import strategies as st
from loopback import Reply, serve
from lxml import html
from made_up_weeks import begin, feed, story, usual_week
from markdown_it import MarkdownIt
from yarl import URL

import weaksignal
from weaksignal import Reference
from weaksignal.errors import DeliveryError
from weaksignal.model.digests import Digest, SignalNews
from weaksignal.model.written import Quotation
from weaksignal.report.delivery.chat import payload
from weaksignal.report.delivery.mail import Mail
from weaksignal.report.delivery.webhook import format_of
from weaksignal.report.digest_formats import as_html, as_markdown
from weaksignal.report.plain import one_line
from weaksignal.settings import Delivery

PASSWORD, TOKEN = "correct-horse", "s3cr3t-token"
ANA, BEN = "ana@example.org", "ben@example.org"
FORMATS = ["slack", "teams", "discord", "mattermost"]


class Mailbox:
    def __init__(self):
        self.messages, self.unknown, self.logins = [], set(), 0

    def authenticate(self, server, session, envelope, mechanism, login):
        self.logins += 1
        is_right = (login.login, login.password) == (ANA.encode(), PASSWORD.encode())
        return AuthResult(success=is_right, handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.unknown:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        message = message_from_bytes(envelope.content, policy=policy.default)
        self.messages.append((envelope.rcpt_tos, message))
        return "250 OK"

    @property
    def received(self):
        return [(to, message["Subject"].partition(":")[0]) for to, message in self.messages]


@pytest.fixture
def mail_server(monkeypatch):
    authority = trustme.CA()
    authority.cert_pem.write_to_path("authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(Path("authority.pem").resolve()))
    monkeypatch.setenv("WEAKSIGNAL_SMTP_PASSWORD", PASSWORD)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    ways = {
        "starttls": {"tls_context": context, "require_starttls": True},
        "implicit": {"ssl_context": context, "auth_require_tls": False},
        "none": {"auth_require_tls": False},
    }
    with ExitStack() as stack:

        def start(tls="starttls"):
            with socket.create_server(("127.0.0.1", 0)) as free:
                port = free.getsockname()[1]
            box = Mailbox()
            server = Controller(box, "127.0.0.1", port, authenticator=box.authenticate, **ways[tls])
            server.start()
            stack.callback(server.stop)
            box.settings = {"mail_to": [ANA, BEN], "smtp_host": "127.0.0.1", "smtp_port": port}
            return box

        yield start


@pytest.fixture(autouse=True)
def without_the_testers_own_secrets(monkeypatch):
    for name in ("WEBHOOK_URL", "SMTP_USERNAME", "SMTP_PASSWORD"):
        monkeypatch.delenv(f"WEAKSIGNAL_{name}", raising=False)


@pytest.fixture
def hook(monkeypatch):
    """It gives each of `failures` once, and then accepts."""

    def answer(request):
        if answer.failures:
            return answer.failures.pop(0)
        answer.posts.append(request)
        return Reply("ok")

    answer.failures, answer.posts = [], []
    with serve(answer) as url:
        monkeypatch.setenv("WEAKSIGNAL_WEBHOOK_URL", f"{url}/hooks/{TOKEN}")
        yield answer


def numbers(hook):
    return [int(re.search(r"Digest (\d+)", post.json["text"])[1]) for post in hook.posts]


def sending(study, **settings):
    return study.model_copy(update={"digest": Delivery(**settings)})


def with_news(study):
    begin(study)
    feed(study, 3, usual_week(3) + story("comet", 3, 9))


def digest_saying(words, count=1, url="https://news.example/a"):
    about = Reference("d1", title=words, url=url, source=words, date="2024-03-04")
    news = SignalNews(
        signal="s1",
        name=words,
        signal_class="faint",
        status="new",
        statements=[],
        documents=9,
        expected=0,
        reason="9 new documents",
        quotation=Quotation(sentence=f"So {words}", document=about),
    )
    when = "2024-03-11T07:00:00+00:00"
    return Digest(
        name="main", number=2, created=when, since=when, run="r", documents=9, moved=[news] * count
    )


def test_a_failure_loses_nothing_and_a_repeat_sends_nothing_twice(any_store, mail_server, hook):
    box = mail_server()
    study = sending(any_store, **box.settings)
    with_news(study)
    box.unknown, hook.failures = {BEN}, [Reply("down", 503)] * 2
    with pytest.raises(DeliveryError, match=f"refused {BEN}.*HTTP 503.*Sent to {ANA}"):
        weaksignal.digest(study, send=True)
    feed(study, 4, usual_week(4) + story("meteor", 4, 9))
    box.unknown = set()
    with pytest.raises(DeliveryError, match="HTTP 503"):
        weaksignal.digest(study, send=True)
    assert weaksignal.digest(study, send=True).sent_to == ["webhook"]
    assert weaksignal.digest(study, send=True).sent_to == []
    assert weaksignal.digest(study, send=True, last=True).sent_to == []
    assert box.received == [([ANA], "Digest 2"), ([BEN], "Digest 2"), ([ANA, BEN], "Digest 3")]
    assert numbers(hook) == [2, 3]
    message = box.messages[0][1]
    assert message["Message-ID"] == box.messages[1][1]["Message-ID"]
    for kind in ("plain", "html"):
        assert "New on the shortlist" in message.get_body([kind]).get_content()


def test_news_that_reached_nobody_is_still_the_news(cli, study, hook):
    with_news(study)
    hook.failures = [None, Reply(f"no hook {TOKEN}", 404), Reply("", 302, {"location": "/other"})]
    for cause in ("cannot be reached", "HTTP 404", "HTTP 302"):
        outcome = cli("digest", "--send")
        outcome.failed_with(cause, "WEAKSIGNAL_WEBHOOK_URL", "No news is lost")
        assert TOKEN not in outcome.err
    assert cli("digest", "--peek", "--json").json["entered"]
    assert cli("digest", "--json").json["entered"]
    assert not cli("digest", "--json").json["entered"]
    hook.failures = [Reply("slow down", 429, {"Retry-After": "0"})]
    assert cli("digest", "--send").err == "Sent to webhook.\n"
    assert cli("digest", "--send").err == "Nothing to send.\n"
    assert numbers(hook) == [2]
    assert TOKEN.encode() not in Path(study.store).read_bytes()


def test_what_was_read_in_between_is_sent_but_no_stale_quiet_line(study, hook):
    begin(study)
    weaksignal.digest(study, send=True)
    for week, more in ((3, []), (4, story("comet", 4, 9)), (5, [])):
        feed(study, week, usual_week(week) + more)
        weaksignal.digest(study)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: weaksignal.digest(study, send=True), range(3)))
    assert numbers(hook) == [1, 3, 4]


def test_bad_settings_use_up_no_news(cli, study, monkeypatch):
    with_news(study)
    cli("digest", "--send").failed_with("nowhere to send", "digest.mail_to")
    cli("digest", "--send", "--set", f"digest.mail_to={ANA}").failed_with("digest.smtp_host")
    cli("digest", "--set", "digest.mail_to=a@b.org\nBcc: c@d.org").failed_with("ana@example.org")
    cli("digest", "--set", "digest.smtp_host=mail.example:25").failed_with("digest.smtp_port")
    for address in (f"ftp://127.0.0.1/{TOKEN}", TOKEN, f"https://127.0.0.1:port/{TOKEN}"):
        monkeypatch.setenv("WEAKSIGNAL_WEBHOOK_URL", address)
        outcome = cli("digest", "--send")
        outcome.failed_with("https://")
        assert TOKEN not in outcome.err
    assert weaksignal.last_digest(study).number == 1


def test_a_refused_login_names_the_fix(mail_server, monkeypatch):
    box = mail_server()
    monkeypatch.setenv("WEAKSIGNAL_SMTP_PASSWORD", "wrong-horse")
    with pytest.raises(
        DeliveryError, match=r"refused the login.*WEAKSIGNAL_SMTP_PASSWORD"
    ) as error:
        Mail(Delivery(**box.settings)).send(digest_saying("Comet"), [ANA])
    assert "horse" not in str(error.value) and not box.messages


def test_no_password_or_mail_travels_without_trusted_tls(mail_server, monkeypatch):
    plain, untrusted = mail_server("none"), mail_server()
    monkeypatch.delenv("SSL_CERT_FILE")
    for box, cause in ((plain, "does not offer TLS"), (untrusted, "not trusted.*SSL_CERT_FILE")):
        with pytest.raises(DeliveryError, match=cause):
            Mail(Delivery(**box.settings)).send(digest_saying("Comet"), [ANA])
        assert not box.logins and not box.messages


def test_a_title_adds_no_header(mail_server):
    box = mail_server("implicit")
    mail = Mail(Delivery(**box.settings, smtp_tls="implicit"))
    titles = [
        "A\r\nBcc: e@example.org",
        "=?utf-8?q?A=0D=0ABcc:_e@example.org?=",
        "Č\u2028Bcc: e\n.\n",
    ]
    for title in titles:
        assert mail.send(digest_saying(title), [ANA]) == {}
    assert len(box.messages) == len(titles)
    for to, message in box.messages:
        assert to == [ANA] and "Bcc" not in message and "Bcc" in message["Subject"]
        assert "\n" not in message["Subject"]


PIECES = (
    "@channel @everyone <!here> <@U1> <at>A</at> <b> [a](b) ![a](b) * _ ` # - 1. &amp; \\ | \n é"
)
CRAWLED = st.lists(st.sampled_from([*PIECES.split(" "), " ", "word"]), min_size=1, max_size=8).map(
    lambda pieces: "".join(pieces) + "z"
)


@given(CRAWLED)
@example("<!channel> @all")
def test_a_title_adds_no_mention(title):
    digest = digest_saying(title, url="https://news.example/@all/<!here>)[x](y")
    for kind in FORMATS:
        sent = json.dumps(payload(digest, kind), ensure_ascii=False)
        assert not re.search("@(?!\u200b)|<", sent)
    assert payload(digest, "discord")["allowed_mentions"] == {"parse": []}


@given(CRAWLED)
def test_a_title_stays_text_in_markdown_and_html(title):
    digest = digest_saying(title, url='https://news.example/a b)"><i>')
    plain = digest_saying("word")
    for render in (as_html, lambda each: MarkdownIt().render(as_markdown(each))):
        page, usual = (html.fromstring(render(each)) for each in (digest, plain))
        assert [part.tag for part in page.iter()] == [part.tag for part in usual.iter()]
        assert f"So {one_line(title)}" in page.text_content()


@pytest.mark.parametrize("count", [12, 150])
def test_a_long_digest_fits_each_service(count):
    digest = digest_saying("长句 " * 60, count)
    sizes = [len(e["title"] + e["description"]) for e in payload(digest, "discord")["embeds"]]
    assert 2000 < max(sizes) <= 4096 and sum(sizes) <= 6000
    assert len(json.dumps(payload(digest, "teams"), ensure_ascii=False).encode()) < 28_000
    assert len(payload(digest, "mattermost")["text"]) <= 16_383
    assert len(payload(digest, "slack")["blocks"]) <= 50
    assert "digest --last" in json.dumps(payload(digest, "discord"))
    assert len(payload(digest, "json")["digest"]["moved"]) == count


def test_discord_is_asked_to_confirm(study, hook):
    begin(study)
    weaksignal.digest(sending(study, webhook_format="discord"), send=True)
    (post,) = hook.posts
    assert post.query == {"wait": "true"} and post.json["content"].startswith("Digest 1")


@pytest.mark.parametrize(
    ("host", "kind"),
    [
        ("hooks.slack.com", "slack"),
        ("discord.com", "discord"),
        ("prod-1.westeurope.logic.azure.com", "teams"),
        ("default1.2.environment.api.powerplatform.com", "teams"),
        ("notslack.com", "mattermost"),
    ],
)
def test_the_host_tells_the_format(host, kind):
    assert format_of(URL.build(scheme="https", host=host)) == kind
