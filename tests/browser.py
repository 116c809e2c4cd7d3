"""Pages in a real Chromium. `conftest.py` offers `browser` and `new_page` to every test."""

import shutil
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 780}
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


def chromium_path():
    return shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=_QUIET)
        yield browser
        browser.close()


def watched_page(context):
    """Its `trouble` lists errors, breaches of the page's policy and dialogs; `asked`, addresses."""
    page = context.new_page()
    page.trouble, page.asked = [], []
    page.on("console", lambda said: said.type == "error" and page.trouble.append(said.text))
    page.on("pageerror", lambda error: page.trouble.append(str(error)))
    page.on("dialog", lambda dialog: (page.trouble.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: page.asked.append(request.url))
    return page


def serious_faults(page):
    """What axe-core calls serious or critical, each with the first elements that have it."""
    # Without `preload`, axe-core would fetch stylesheets itself, against the page's policy.
    found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False})
    return [
        (fault["id"], [(node["html"][:150], node["failureSummary"]) for node in fault["nodes"][:3]])
        for fault in found.response["violations"]
        if fault["impact"] in ("serious", "critical")
    ]


def scrolls_sideways(page):
    return page.evaluate(
        "document.documentElement.scrollWidth > document.documentElement.clientWidth"
    )
