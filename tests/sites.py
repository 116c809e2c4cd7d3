"""Made-up web sites."""

import time

from loopback import Reply

import weaksignal
from weaksignal import Study


def page(text="Zeolite beds make oxygen for the clinic.", links=(), head=""):
    anchors = "".join(f'<a href="{link}">link</a>' for link in links)
    body = f"<nav>{anchors}</nav><article><p>{f'{text} ' * 8}</p></article>"
    return f"<html><head><title>A page</title>{head}</head><body>{body}</body></html>"


def redirect(location):
    return Reply(status=302, headers={"location": location})


class Site(dict):
    """Pages by path: text, a Reply, or a function of the request."""

    def __call__(self, request):
        self.requests.append((time.monotonic(), request))
        content = self.get(request.path, Reply(status=404))
        content = content(request) if callable(content) else content
        if not isinstance(content, str):
            return content
        tag = f'"{hash(content)}"'
        if request.headers.get("if-none-match") == tag:
            return Reply(status=304)
        self.sent.append(request.path)
        return Reply(content, headers={"etag": tag})

    @property
    def paths(self):
        return [request.path for _, request in self.requests]


def stored():
    return {hit.document.id: hit.document for hit in weaksignal.search(Study(), limit=1000)}
