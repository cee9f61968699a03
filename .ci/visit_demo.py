"""Wait for the demo to print its address, then load its page and everything that the page links from the package."""

import re
import sys
import time
from pathlib import Path
from urllib.parse import urljoin

import requests

deadline = time.monotonic() + 120
while not (address := re.search(r"http://\S+[\w/]", Path(sys.argv[1]).read_text())):
    assert time.monotonic() < deadline, "the demo never printed its address"
    time.sleep(0.2)

browser = requests.Session()
page = browser.get(address[0], timeout=60)
page.raise_for_status()
assets = re.findall(r'(?:href|src)="([^"]+\.(?:css|js)[^"]*)"', page.text)
assert assets, "the page has no style or script"
for asset in assets:
    browser.get(urljoin(page.url, asset), timeout=60).raise_for_status()
