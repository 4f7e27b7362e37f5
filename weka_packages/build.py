"""Build the package's zip, which ships in the wheel so that users need no Java compiler.

python weka_packages/build.py           rebuild it (needs javac)
python weka_packages/build.py --check   fail if it is stale against this source
"""

import hashlib
import io
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from weka_bridge.jvm.packages import OWN_ZIP
from weka_bridge.jvm.setup import weka_jars

SOURCE = Path(__file__).with_name(OWN_ZIP.stem)
STAMP = "source.sha256"


def sources() -> dict[str, bytes]:
    files = (path for path in sorted(SOURCE.rglob("*")) if path.suffix in (".java", ".props"))
    return {p.relative_to(SOURCE).as_posix(): p.read_text("utf-8").encode() for p in files}


def stamp() -> bytes:
    return hashlib.sha256(repr(sources()).encode()).hexdigest().encode()


def zipped(files: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def build() -> None:
    with tempfile.TemporaryDirectory() as out:
        options = ["--release", "8", "-encoding", "UTF-8", "-cp", str(weka_jars()[0]), "-d", out]
        subprocess.run(["javac", *options, *map(str, SOURCE.rglob("*.java"))], check=True)
        classes = sorted(Path(out).rglob("*.class"))
        jar = zipped({path.relative_to(out).as_posix(): path.read_bytes() for path in classes})
    properties = {name: data for name, data in sources().items() if name.endswith(".props")}
    OWN_ZIP.write_bytes(zipped(properties | {f"{SOURCE.name}.jar": jar, STAMP: stamp()}))


if __name__ == "__main__":
    if sys.argv[1:] != ["--check"]:
        build()
    elif zipfile.ZipFile(OWN_ZIP).read(STAMP) != stamp():
        sys.exit(f"{OWN_ZIP.name} is stale. Run: python weka_packages/build.py")
