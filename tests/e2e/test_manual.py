"""The manual against the product."""

import re

from harness import ROOT


def pages(*names):
    return "".join((ROOT / "man" / name).read_text() for name in names)


def test_every_command_has_help_with_examples_and_is_in_the_manual(shorty):
    manual = pages("shorty.1.md", "shorty-config.5.md")
    pending = [[]]
    for words in pending:
        text = shorty.ok(*words, "--help")
        usage, _, examples = text.partition("Examples:")
        assert " ".join(["shorty", *words]) in examples
        assert f"`{' '.join(words)}" in manual
        for flag in set(re.findall(r"^  (?:-\w,)?(--[a-z-]+)", usage, re.M)):
            assert re.search(f"`{flag}[` ]", manual), flag
        pending += [[*words, name] for name in
                    re.findall(r"^  ([a-z-]+)  ", usage.partition("Commands:")[2], re.M)]
    assert ["token", "revoke"] in pending
    assert re.fullmatch(r"shorty \d+\.\d+\.\d+", shorty.ok("--version"))


def test_every_route_and_metric_is_in_the_manual(server):
    manual = pages("shorty-api.7.md")
    for path in server.get("/api/v1/openapi.json").json["paths"]:
        assert re.search(f"[` ]{re.escape(path)}[`?]", manual), path
    metrics = re.findall(r"^# TYPE (\S+)", server.get("/metrics").text, re.M)
    assert sorted(metrics) == sorted(re.findall(r"`(shorty_\w+)`", manual))


def test_the_links_between_documents_lead_somewhere():
    for name in ["README.md", "lib/README.md", "packaging/README.md", "tests/bench/README.md"]:
        for link in re.findall(r"\]\(([^):#]+)[)#]", (ROOT / name).read_text()):
            assert ((ROOT / name).parent / link).exists(), link
