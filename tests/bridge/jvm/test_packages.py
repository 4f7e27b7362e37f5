"""Our package in stock Weka, and other people's classifiers in our runs."""

import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlparse

import pytest

import loopback
import weka_bridge as wb
from samples import SIX
from weka_bridge.jvm.setup import weka_jars

CLASSIFIER = """
package weka.classifiers.misc;
public class Always extends weka.classifiers.AbstractClassifier {
  static final java.util.Random SHARED = new java.util.Random();
  int drawn;
  public void buildClassifier(weka.core.Instances data) throws Exception { TRAIN }
  public double classifyInstance(weka.core.Instance row) { return ANSWER; }
}
"""


@pytest.fixture
def home(tmp_path, cli):
    assert cli("packages", "into-weka", tmp_path / "my weka").status == 0
    return tmp_path / "my weka"


@pytest.mark.parametrize("flags", [[], ["-k"]])
def test_stock_weka_prints_our_report(weka, arffs, home, flags):
    words = ["J48", "-t", arffs["weighted"], *flags]
    theirs = weka.command_line(*words, home=home)
    assert len(weka.ENTROPY_LINES.findall(theirs)) == (12 if flags else 4)
    assert weka.untimed(theirs) == weka.untimed(wb.evaluate(words))


def test_experimenter_results_hold_the_six_metrics(weka, arffs, home, tmp_path):
    weka.command_line(
        *("-r", "-L", 1, "-U", 1, "-T", arffs["messy"]),
        *("-D", f"weka.experiment.InstancesResultListener -O {tmp_path / 'results.arff'}"),
        *("-P", "weka.experiment.CrossValidationResultProducer", "--"),
        *(
            "-W",
            "weka.experiment.ClassifierSplitEvaluator",
            "--",
            "-W",
            "weka.classifiers.trees.J48",
        ),
        home=home,
        main="weka.experiment.Experiment",
    )
    points = wb.triangle(tmp_path / "results.arff").points
    folds = wb.compare(arffs["messy"], "J48").table("folds").drop_duplicates(SIX)
    assert {(p.dataset, p.classifier) for p in points} == {("sample", "J48")}
    for name in [*SIX, "accuracy"]:
        assert [point.score(name) for point in points] == pytest.approx(
            folds[name].tolist(), abs=1e-6
        )


def test_explorer_menu_opens_the_triangle(program, arffs, home, tmp_path):
    (browser := tmp_path / "browser").write_text('#!/bin/sh\necho "$1" >> "$OPENED"\n')
    browser.chmod(0o755)
    settings = {"WEKA_HOME": home, "BROWSER": browser, "OPENED": tmp_path / "opened"}
    settings["JAVA_TOOL_OPTIONS"] = f"-Djava.io.tmpdir={tmp_path} -Duser.home={tmp_path}"
    driver = Path(__file__).parents[2] / "explorer_driver.py"
    driven = subprocess.run(
        [
            program("xvfb-run"),
            "-a",
            "-s",
            "-screen 0 1280x1024x24",
            sys.executable,
            driver,
            arffs["weighted"],
            *os.environ.get("EXPLORER_SCREENSHOT", "").split(),
        ],
        env=os.environ | {name: str(value) for name, value in settings.items()},
        capture_output=True,
        text=True,
    )
    assert "Entropy Modulated Accuracy" in driven.stdout, driven.stderr
    page = Path(urlparse((tmp_path / "opened").read_text().split()[-1]).path)
    assert "NaiveBayes on sample" in page.read_text()
    points, ours = (
        wb.triangle(page.with_name("graph.arff")).points,
        wb.compare(arffs["weighted"], ["J48", "NaiveBayes"]).scores(),
    )
    assert [(p.classifier, p.options) for p in points] == [
        ("J48", "-C 0.25 -M 2"),
        ("NaiveBayes", ""),
    ]
    for name in [*SIX, "accuracy"]:
        assert [point.score(name) for point in points] == pytest.approx(ours[name].tolist())


@pytest.fixture
def jar(program, tmp_path):
    def build(answer, train=""):
        code = CLASSIFIER.replace("ANSWER", str(answer)).replace("TRAIN", train)
        (source := tmp_path / "Always.java").write_text(code)
        subprocess.run([program("javac"), "-cp", weka_jars()[0], source], check=True)
        return loopback.zipped(
            {"weka/classifiers/misc/Always.class": source.with_suffix(".class").read_bytes()}
        )

    return build


def answers(result):
    return set(result.predictions()["predicted"])


def test_extra_jar_and_its_change(jar, tmp_path):
    for answer, label in enumerate(["Iris-setosa", "Iris-versicolor"]):
        (tmp_path / "extra.jar").write_bytes(jar(answer))
        assert answers(wb.compare("iris", "Always", jars=tmp_path / "extra.jar")) == {label}


def description(url="", name="always", depends="weka (>=3.8.1)"):
    return f"PackageName={name}\nVersion=1.0.0\nDepends={depends}\nPackageURL={url}\n"


def package(folder, content, name="always", **more):
    files = {"Description.props": description(name=name, **more), f"{name}.jar": content}
    (folder / f"{name}.zip").write_bytes(loopback.zipped(files))
    return folder / f"{name}.zip"


def list_helper(cache):
    """Weka looks a dependency up in its copy of the repository's list."""
    (listed := cache / "wekafiles" / "repCache" / "helper").mkdir(parents=True)
    (listed / "versions.txt").write_text("1.0.0\n")
    for name in ("1.0.0.props", "Latest.props"):
        (listed / name).write_text(description(name="helper"))


@pytest.mark.parametrize("spec", ["Always", "Bagging -I 2 -W weka.classifiers.misc.Always"])
@pytest.mark.parametrize("source", ["jar", "package"])
def test_static_state_is_not_shared_between_folds(jar, tmp_path, empty_cache, cli, spec, source):
    """As in LibLINEAR, training seeds a static generator and then draws from it."""
    train = "SHARED.setSeed(data.instance(0).toString().hashCode()); Thread.sleep(60);"
    content, options = jar("drawn", f"{train} drawn = SHARED.nextInt(3);"), {"cache": False}
    if source == "jar":
        (tmp_path / "extra.jar").write_bytes(content)
        options["jars"] = tmp_path / "extra.jar"
    else:
        cli("packages", "install", package(tmp_path, content))
    one, many = (wb.compare("iris", spec, jobs=jobs, **options) for jobs in (1, 3))
    assert len(answers(one)) > 1
    assert many.predictions().equals(one.predictions())


def test_a_package_voids_only_the_cache_of_those_that_use_it(jar, tmp_path, empty_cache, cli):
    def cached():
        return wb.compare("iris", ["J48", "Always"], folds=2).table("models")["cached"].tolist()

    def install(name, text="", **more):
        content = jar(0) if name == "always" else loopback.zipped({"about.txt": text})
        assert cli("packages", "install", package(tmp_path, content, name, **more)).status == 0

    list_helper(empty_cache)
    install("helper")
    install("always", depends="weka (>=3.8.1), helper (>=1.0.0)")
    assert cached() == [False, False]
    install("unrelated")
    assert cached() == [True, True]
    install("helper", "changed")
    assert cached() == [True, False]


def test_a_study_may_name_a_package_before_the_one_it_needs(jar, tmp_path, empty_cache):
    list_helper(empty_cache)
    package(tmp_path, jar(0), depends="weka (>=3.8.1), helper (>=1.0.0)")
    package(tmp_path, loopback.zipped({"about.txt": ""}), "helper")
    (tmp_path / "study.toml").write_text(
        'datasets = "iris"\nclassifiers = "Always"\npackages = ["always.zip", "helper.zip"]'
    )
    assert answers(wb.run(tmp_path / "study.toml")) == {"Iris-setosa"}


def test_a_package_that_weka_cannot_load_says_so(jar, tmp_path, empty_cache, cli):
    refused = cli("packages", "install", package(tmp_path, jar(0), depends="weka (>=9.9.9)"))
    assert (refused.status, "cannot load it. It needs weka (>=9.9.9)" in refused.err) == (2, True)
    assert "Weka cannot load it" in cli("packages").out


def test_a_dry_run_installs_nothing(jar, tmp_path, empty_cache, cli):
    package(tmp_path, jar(0))
    (study := tmp_path / "study.toml").write_text(
        'datasets = "iris"\nclassifiers = ["J48", "Always"]\npackages = ["always.zip", "far"]'
    )
    planned = cli("run", study, "--dry-run")
    assert "20 tasks" in planned.out and planned.err.count("would install") == 2
    assert not list(empty_cache.glob("wekafiles/packages/*"))


def test_a_jar_that_could_never_take_effect_is_refused(tmp_path):
    (tmp_path / "patched.jar").write_bytes(
        loopback.zipped({"weka/classifiers/trees/J48.class": "x"})
    )
    for given in (weka_jars()[0], tmp_path / "patched.jar"):
        with pytest.raises(wb.InputError, match="holds classes of Weka itself"):
            wb.compare("iris", "J48", jars=given)


def test_package_from_a_zip_in_a_study(jar, tmp_path, empty_cache, cli):
    (tmp_path / "always.zip").write_bytes(
        loopback.zipped({"Description.props": description(), "always.jar": jar(2)})
    )
    (tmp_path / "study.toml").write_text(
        'datasets = "iris"\nclassifiers = "Always"\npackages = "always.zip"'
    )
    result = wb.run(tmp_path / "study.toml")
    assert answers(result) == {"Iris-virginica"}
    assert result.run.provenance.versions["weka_packages"] == {"always": "1.0.0"}
    assert not list(Path(os.environ["WEKA_HOME"]).glob("packages/*"))
    assert "always" in cli("packages").out
    assert cli("packages", "remove", "always").status == 0
    assert cli("compare", "iris", "-W", "Always").status == 2


def test_package_by_name_through_wekas_manager(jar, empty_cache, cli, monkeypatch):
    with loopback.serving() as server:
        about = description(f"{server.url}/always.zip")
        index = {
            "packageList.txt": "always\n",
            "packageListWithVersion.txt": "always:1.0.0\n",
            "always/": "",
        }
        index |= {
            "always/versions.txt": "1.0.0\n",
            "always/Latest.props": about,
            "always/1.0.0.props": about,
        }
        server.replies = {f"/{name}": text.encode() for name, text in index.items()}
        server.replies["/repo.zip"] = loopback.zipped(index)
        server.replies["/always.zip"] = loopback.zipped(
            {"Description.props": about, "always.jar": jar(0)}
        )
        # The manager also asks Waikato for a mirror. A proxy keeps that request on this machine.
        monkeypatch.setenv("http_proxy", server.url)
        monkeypatch.setenv("https_proxy", f"http://me:s3cret%20word@127.0.0.1:{server.server_port}")
        monkeypatch.setenv(
            "JAVA_TOOL_OPTIONS", f"-Dweka.core.wekaPackageRepositoryURL={server.url}"
        )
        assert cli("packages", "install", "always").status == 0
        refused = cli("packages", "install", "never")
        assert f"{server.url}/always.zip" in server.asked  # Only a proxy is asked for a whole URL.
        assert (refused.status, "s3cret" in refused.err) == (2, False)
    assert answers(wb.compare("iris", "Always")) == {"Iris-setosa"}


@pytest.mark.parametrize(
    ("options", "package"),
    [
        ({"classifiers": "LibSVM -K 0"}, "LibSVM"),
        ({"classifiers": "weka.classifiers.trees.SimpleCart"}, "simpleCART"),
        ({"classifiers": "Bagging -W NBTree"}, "naiveBayesTree"),
        (
            {"classifiers": 'Vote -B "weka.classifiers.trees.ADTree -B 5"'},
            "alternatingDecisionTrees",
        ),
        ({"classifiers": "FilteredClassifier -F weka.filters.supervised.instance.SMOTE"}, "SMOTE"),
        ({"filters": "AttributeSelection -S GeneticSearch"}, "attributeSelectionSearchMethods"),
        ({"filters": "SMOTE"}, "SMOTE"),
    ],
)
def test_a_name_in_a_package_gets_the_command_that_installs_it(options, package):
    with pytest.raises(wb.InputError, match=f"weka-bridge packages install {package}$"):
        wb.compare("iris", **options)
