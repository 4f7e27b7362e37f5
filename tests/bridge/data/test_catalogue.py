"""Every download path, against a loopback server that answers as UCI and OpenML do."""

import gzip
import hashlib
import json

import pytest

import loopback
import samples
import weka_bridge as wb
from weka_bridge.data.sources import download, openml, uci

ZIP, LEGACY = "/static/public/111/zoo.zip", "/ml/machine-learning-databases/zoo/zoo.data"


@pytest.fixture
def server(monkeypatch, empty_cache):
    with loopback.serving() as running:
        monkeypatch.setattr(uci, "SITE", running.url)
        monkeypatch.setattr(openml, "API", f"{running.url}/api/v1/json")
        monkeypatch.setattr(download, "STALL_SECONDS", 0.5)
        monkeypatch.setattr(download, "TOTAL_SECONDS", 1.5)
        monkeypatch.setattr(download, "BUSY_PAUSES", (0, 0))
        yield running


@pytest.fixture
def zoo(shared):
    return (shared / "data/uci/zoo/zoo.data").read_bytes()


def test_redirect_nested_archive_and_cache(server, zoo, empty_cache, tmp_path):
    inner = loopback.zipped({"../../../../zoo.data": zoo})
    server.replies[ZIP] = lambda reply: reply.send(302, b"", Location="/moved.zip")
    server.replies["/moved.zip"] = loopback.zipped({"../../evil": "x", "deep/inner.zip": inner})
    assert len(uci.read_uci("zoo")) == len(uci.read_uci("111")) == 101
    assert server.asked == [ZIP, "/moved.zip"]
    assert [p for p in tmp_path.rglob("*") if p.is_file()] == [
        empty_cache / "downloads/uci/zoo/zoo.data"
    ]


def test_fallback_address_and_damaged_copy(server, zoo, empty_cache):
    server.replies[LEGACY] = zoo
    uci.read_uci("zoo")
    (empty_cache / "downloads/uci/zoo/zoo.data").write_bytes(zoo.replace(b"1", b"0", 1))
    assert len(uci.read_uci("zoo")) == 101
    assert server.asked == [ZIP, LEGACY] * 2


def stall(reply):
    reply.send(200, b"aard", Content_Length=4000)
    reply.server.closing.wait(10)


def drip(reply):
    reply.send(200, b"", Content_Length=10**6)
    while not reply.server.closing.wait(0.05):
        reply.wfile.write(b"a")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (b"aardvark,1\n", "wrong checksum"),
        (lambda reply: reply.send(200, b"aard", Content_Length=4000), "cut short"),
        (stall, "no answer for 0.5 seconds"),
        (drip, "not finished after 1.5 seconds"),
        ((404, b""), "HTTP 404"),
    ],
)
def test_bad_download_keeps_nothing_and_says_what_to_do(server, empty_cache, reply, cause):
    server.replies[LEGACY] = reply
    with pytest.raises(
        wb.InputError, match=f"{cause}.*put the file at .*zoo.data.*WEKA_BRIDGE_MIRROR"
    ):
        uci.read_uci("zoo")
    assert not (empty_cache / "downloads").exists()


def test_mirror_url_and_fetching_ahead(server, zoo, monkeypatch, cli):
    monkeypatch.setenv("WEKA_BRIDGE_MIRROR", f"{server.url}/mirror/")
    server.replies["/mirror/zoo/zoo.data"] = zoo
    fetched = cli("datasets", "--fetch", "zoo", "uci:car")
    assert (fetched.status, "uci:zoo: 101 rows" in fetched.err) == (1, True)
    server.replies.clear()
    assert len(uci.read_uci("zoo")) == 101


def test_unpinned_file_is_checked_by_shape(server):
    server.replies["/ml/machine-learning-databases/abscisic-acid/plantCellSignaling.data"] = (
        b"01" * 21 + b"1\n"
    )
    with pytest.raises(wb.InputError, match=r"shape \[1, 43\], not \[5456, 43\]"):
        uci.read_uci("abscisic-acid")


def test_catalogue_agrees_with_the_mirror(mirror, shared, cli):
    pins = dict(
        line.split()[::-1] for line in (shared / "data/uci/SHA256SUMS").read_text().splitlines()
    )
    listed = {each["name"]: each for each in cli("datasets", "--format", "json").json["datasets"]}
    assert len(uci.catalogue()) == 14
    for name, entry in uci.catalogue().items():
        assert entry.get("sha256") == pins.get(f"{name}/{entry['file']}")
        assert len(uci.read_uci(name)) == listed[f"uci:{name}"]["rows"]
    assert wb.compare(["uci:ecoli", "uci:glass"], "ZeroR").scores()["k"].tolist() == [8, 6]


def test_uci_by_id(server):
    frame = samples.frame().assign(leak=1.5)
    variables = [{"name": "grade", "role": "Target"}, {"name": "leak", "role": "Target"}]
    about = {
        "uci_id": 7,
        "name": "Tiles",
        "data_url": f"{server.url}/7.csv",
        "variables": variables,
    }
    server.replies |= {
        "/api/dataset?id=7": json.dumps({"status": 200, "data": about}).encode(),
        "/api/dataset?id=8": json.dumps({"status": 200, "data": about | {"data_url": ""}}).encode(),
        "/api/dataset?id=9": json.dumps({"status": 404, "message": "No such set"}).encode(),
        "/7.csv": frame.to_csv(index=False).encode(),
    }
    [problem] = wb.compare("uci:7", "J48").run.problems
    assert (problem.name, problem.reading) == (
        "Tiles",
        "60 rows, 3 attributes, class 'grade' with 3 labels: low, mid, high",
    )
    for number, message in ((8, "no standard CSV"), (9, "No such set")):
        with pytest.raises(wb.InputError, match=message):
            wb.compare(f"uci:{number}", "J48")


def openml_error(code, message):
    return 412, json.dumps({"error": {"code": str(code), "message": message}}).encode()


def test_openml_suite_with_a_busy_server_and_each_error(server):
    arff, api = samples.messy_arff(1).encode(), "/api/v1/json"

    def description(**more):
        about = {
            "name": "messy",
            "url": f"{server.url}/m.arff",
            "md5_checksum": hashlib.md5(arff).hexdigest(),
        }
        return json.dumps({"data_set_description": about | more}).encode()

    xml = b"<oml:error><oml:code>112</oml:code><oml:message>No access</oml:message>"
    server.replies |= {
        f"{api}/study/99": json.dumps({"study": {"data": {"data_id": [*"123456"]}}}).encode(),
        f"{api}/data/1": [
            openml_error(107, "Busy"),
            description(
                default_target_attribute="colour", row_id_attribute="x", ignore_attribute=["kind"]
            ),
        ],
        f"{api}/data/2": openml_error(111, "Unknown dataset"),
        f"{api}/data/3": (412, xml),
        f"{api}/data/5": description(md5_checksum="0" * 32),
        f"{api}/data/6": description(url="/etc/hostname"),
        "/m.arff": lambda reply: reply.send(200, gzip.compress(arff), Content_Encoding="gzip"),
    }
    result = wb.compare("openml:cc18", "J48")
    assert result.run.problems[0].reading.startswith("90 rows, 1 attribute, class 'colour' with 15")
    assert any("the folds are Weka's and not the suite's" in note for note in result.notes)
    causes = [
        "111: Unknown dataset",
        "112: No access",
        "HTTP 404",
        "wrong checksum",
        "not a web address",
    ]
    assert [cause in f.cause for cause, f in zip(causes, result.failures, strict=True)] == [
        True
    ] * 5


def cut(reply):
    reply.send(200, b"aard", Content_Length=4000)


@pytest.mark.parametrize("fault", [(500, b""), (502, b"<html>"), cut, b"garbled"])
def test_a_passing_fault_is_tried_again(server, zoo, fault):
    server.replies[LEGACY] = [fault, zoo]
    assert len(uci.read_uci("zoo")) == 101


def describe_uci(server, frame, roles):
    variables = [{"name": n, "role": roles.get(n, "Feature"), "type": "Categorical"} for n in roles]
    about = {"name": "Tiles", "data_url": f"{server.url}/7.csv", "variables": variables}
    server.replies["/api/dataset?id=7"] = json.dumps({"status": 200, "data": about}).encode()
    server.replies["/7.csv"] = frame.to_csv(index=False).encode()


def test_uci_labels_that_end_in_a_dot_and_columns_with_no_role(server):
    frame = samples.frame()
    frame.loc[40:, "grade"] += "."
    describe_uci(server, frame, {"stuff": "Feature", "grade": "Target"})
    result = wb.compare("uci:7", "J48")
    assert result.run.problems[0].reading.endswith(
        "1 attribute, class 'grade' with 3 labels: low, mid, high"
    )
    assert "without the full stop" in result.notes[0]


def test_a_set_with_no_target_stops_until_it_is_refreshed(server, cli):
    describe_uci(server, samples.frame(), {"stuff": "Feature", "grade": "Feature"})
    assert "does not say which is its class. Use --class grade" in cli("compare", "uci:7").err
    assert cli("compare", "uci:7", "--class", "grade", "-W", "J48").status == 0
    describe_uci(server, samples.frame(), {"stuff": "Feature", "grade": "Target"})
    assert cli("compare", "uci:7").status == 2
    assert cli("datasets", "--fetch", "uci:7", "--refresh").status == 0
    assert cli("compare", "uci:7", "-W", "J48").status == 0


def describe_openml(server, **about):
    server.replies["/api/v1/json/data/1"] = json.dumps({"data_set_description": about}).encode()


def test_openml_status_targets_and_parquet(server):
    server.replies["/1.pq"] = samples.frame().to_parquet()
    about = {"url": f"{server.url}/gone.arff", "parquet_url": f"{server.url}/1.pq"}
    describe_openml(server, **about, status="deactivated", default_target_attribute="grade,stuff")
    for target in (None, "stuff"):
        result = wb.compare("openml:1", "J48", target=target)
        assert f"2 attributes, class '{target or 'grade'}'" in result.run.problems[0].reading
        assert "several targets" in result.notes[0] and "'deactivated'" in result.notes[1]
    assert server.asked.count("/gone.arff") == 1


def test_a_stale_description_is_fetched_again(server):
    arff = samples.messy_arff(1).encode()
    about = {"url": f"{server.url}/m.arff", "default_target_attribute": "kind"}
    server.replies["/m.arff"] = arff
    describe_openml(server, **about, md5_checksum="0" * 32)
    with pytest.raises(wb.InputError, match="wrong checksum"):
        wb.compare("openml:1", "J48")
    describe_openml(server, **about, md5_checksum=hashlib.md5(arff).hexdigest())
    assert not wb.compare("openml:1", "J48").failures
