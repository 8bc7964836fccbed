"""Targets against the Web Platform Tests, with Node's URL parser as the judge."""

import json
import subprocess

import pytest

from harness import ROOT

CASES = ROOT.parent / "shared/cases/wpt-urls.json"
PRINT_HREFS = """
const urls = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(urls.map((url) => new URL(url).href)));
"""


@pytest.mark.skipif(not CASES.exists(), reason="wpt-urls.json is not beside the checkout")
def test_a_browser_goes_to_the_same_place_for_the_stored_url(server):
    accepted = []
    for case in json.loads(CASES.read_text()):
        reply = server.post("/create", {"longURL": case["input"]})
        if reply.status == 200:
            assert not case.get("failure"), case
            accepted.append((reply.json["longURL"], case["href"]))
        else:
            assert reply.status == 400
            # Browsers accept these two kinds, or some browsers do.
            assert (case.get("failure") or "control character" in reply.json["detail"]
                    or "xn--pokxncvks" in case["input"].lower()), case
    stored, expected = zip(*accepted)
    hrefs = subprocess.run(["node", "-e", PRINT_HREFS], input=json.dumps(stored), text=True,
                           capture_output=True, check=True).stdout
    assert json.loads(hrefs) == list(expected)
