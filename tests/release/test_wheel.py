import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_a_wheel_made_from_the_source_archive_holds_the_page_and_the_map(tmp_path):
    def build(target, project):
        command = [sys.executable, "-m", "hatchling", "build", "-t", target, "-d", tmp_path / target]
        subprocess.run(command, cwd=project, check=True, capture_output=True)
        return next((tmp_path / target).iterdir())

    subprocess.run([sys.executable, "-m", "tarfile", "-e", build("sdist", ROOT), tmp_path / "source"], check=True)
    with zipfile.ZipFile(build("wheel", next((tmp_path / "source").iterdir()))) as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
    source = ROOT / "src"
    files = (path for path in source.glob("citebrief/**/*") if path.is_file() and "__pycache__" not in path.parts)
    assert packed == {path.relative_to(source).as_posix() for path in files}
    page = ["web/static/index.html", "web/static/app.js", "web/static/base.css"]
    assert {f"citebrief/{name}" for name in (*page, "organize/map.html", "organize/map.js", "py.typed")} <= packed
