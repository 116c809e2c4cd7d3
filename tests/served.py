"""A real `weaksignal serve` in a process of its own, and a client that acts as its pages do."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx
import lxml.html
from made_up import collection
from test_time import years

JOB_SECONDS = 180


class Served(httpx.Client):
    def __init__(self, process, url):
        super().__init__(base_url=url, trust_env=False, follow_redirects=True, timeout=60)
        self.process, self.url = process, url
        self.headers["Origin"] = self.origin = f"http://127.0.0.1:{self.base_url.port}"

    def page(self, address):
        return parsed(self.get(address))

    def submit(self, address, **fields):
        return parsed(self.post(address, data=fields))

    def job(self, address, **fields):
        """Starts one, and gives its page once it has ended."""
        return self.ended(str(self.post(address, data=fields).raise_for_status().url))

    def ended(self, address):
        until(lambda: not self.page(address).xpath("//*[@data-running]"))
        return self.page(address)

    def idle(self):
        until(lambda: "data-asks" not in self.get("main/jobs/now").text)


def with_new_themes():
    """Made-up documents whose shortlist is long enough to go down."""
    return years(size=150) + collection(150, 9, {"second": 0.1, "third": 0.08}, date="2023-06-15")


def until(condition):
    deadline = time.monotonic() + JOB_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def parsed(response):
    assert response.status_code == 200, problem_in(response)
    page = lxml.html.fromstring(response.text, base_url=str(response.url))
    page.make_links_absolute()
    return page


def problem_in(response):
    return text_of(lxml.html.fromstring(response.text), "//*[@id='problem']") or response.text


def text_of(page, path="//main"):
    return " ".join(word for found in page.xpath(path) for word in found.text_content().split())


@contextmanager
def served(*options, folder=None):
    command = [sys.executable, "-m", "weaksignal", "serve", "--port", "0", "--json", *options]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as process:
        client = Served(process, json.loads(process.stdout.readline())["url"])
        try:
            yield client
        finally:
            client.close()
            process.terminate()
