"""How long a study's briefing is on paper, and how long it takes to write.

python benchmarks/briefing.py cvpr.db headlines.db
"""

import shutil
import sys
import time

import pypdfium2
from playwright.sync_api import sync_playwright

import weaksignal


def main(stores: list[str]) -> None:
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        for store in stores:
            start = time.process_time()
            html = weaksignal.report_page(weaksignal.Study(store=store))
            seconds = time.process_time() - start
            page = browser.new_page()
            page.set_content(html)
            words = len(page.inner_text("#main-part").split())
            print(f"{store}: {seconds:.1f} s of CPU, {len(html.encode()) // 1000} kB")
            for paper in ("A4", "Letter"):
                sheets = pypdfium2.PdfDocument(page.pdf(format=paper))
                texts = [sheet.get_textpage().get_text_range() for sheet in sheets]
                main_part = next(place for place, text in enumerate(texts) if "APPENDIX" in text)
                print(f"  {paper}: {words} words on {main_part} pages, and {len(texts)} in all")


if __name__ == "__main__":
    main(sys.argv[1:])
