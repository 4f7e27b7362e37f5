"""One download, against a loopback server that misbehaves in each way that servers do."""

import gzip
import json
import sys
import time

import pytest

import loopback
import weka_bridge as wb
from weka_bridge import limits
from weka_bridge.data.sources import download


@pytest.fixture
def server(monkeypatch, empty_cache):
    monkeypatch.setattr(download, "STALL_SECONDS", 0.5)
    monkeypatch.setattr(download, "TOTAL_SECONDS", 1.0)
    monkeypatch.setattr(download, "BUSY_PAUSES", (0, 0))
    with loopback.serving() as running:
        yield running


def fetched(server, reply):
    server.replies["/rows.csv"] = reply
    return download.fetch("rows.csv", [f"{server.url}/rows.csv"], bytes)


def dripping(head, slow_head=b""):
    def reply(handler):
        handler.wfile.write(head)
        for byte in slow_head:
            time.sleep(0.05)
            handler.wfile.write(bytes([byte]))
        while not handler.server.closing.wait(0.05):
            handler.wfile.write(b"a")

    return reply


DRIPS = {
    "no stated length": dripping(b"HTTP/1.0 200 OK\r\n\r\n"),
    "a refusal": dripping(b"HTTP/1.0 503 Busy\r\n\r\n"),
    "a redirect": dripping(b"HTTP/1.0 302 Found\r\nLocation: /rows.csv\r\n\r\n"),
    "after late headers": dripping(b"HTTP/1.0 200 OK\r\n", b"Server: rather a slow one\r\n\r\n"),
}


@pytest.mark.timeout(30)
@pytest.mark.parametrize("case", DRIPS)
def test_a_dripping_reply_is_cut_off_and_not_kept(server, case):
    with pytest.raises(wb.InputError, match="not finished after 1 seconds"):
        fetched(server, DRIPS[case])
    assert not download.is_kept("rows.csv")


def silent(handler):
    handler.server.closing.wait(10)


def stalled_refusal(handler):
    handler.send(404, b"not", Content_Length=100)
    silent(handler)


def refusal(code, message):
    return 412, json.dumps({"error": {"code": code, "message": message}}).encode()


@pytest.mark.parametrize(
    ("reply", "cause", "tries"),
    [
        ((408, b""), "HTTP 408", 3),
        ((429, b""), "HTTP 429", 3),
        ((503, b""), "HTTP 503", 3),
        ((403, b""), "HTTP 403", 1),
        (refusal(107, "Busy"), "HTTP 412, code 107: Busy", 3),
        (refusal(1070, "Other"), "code 1070", 1),
        (refusal(111, "Unknown since HTTP 500 and code 107"), "code 111", 1),
        (lambda handler: None, "cut short", 3),
        (lambda handler: handler.send(200, b"plain", Content_Encoding="gzip"), "corrupt", 3),
        (silent, "no answer for 0.5 seconds", 1),
        (stalled_refusal, "no answer for 0.5 seconds", 1),
    ],
)
def test_only_passing_faults_are_tried_again(server, reply, cause, tries):
    with pytest.raises(wb.InputError, match=cause):
        fetched(server, reply)
    assert len(server.asked) == tries


@pytest.mark.parametrize(
    "reply",
    [
        lambda handler: handler.send(200, b"", Content_Length=1001),
        lambda handler: handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + bytes(1001)),
        lambda handler: handler.send(200, gzip.compress(bytes(1001)), Content_Encoding="gzip"),
    ],
    ids=["stated", "unstated", "compressed"],
)
def test_the_size_limit(server, monkeypatch, reply):
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    with pytest.raises(wb.InputError, match="more than the limit of 1,000 bytes"):
        fetched(server, reply)
    assert fetched(server, bytes(1000)) == bytes(1000)


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_only_on_a_terminal(server, capsys, monkeypatch, terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    assert fetched(server, b"a,b\n") == b"a,b\n"
    assert ("rows.csv" in capsys.readouterr().err) == terminal
