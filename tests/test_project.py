import shutil
import subprocess
import sys
from pathlib import Path


def test_the_all_workflow_runs_on_another_input(sample_path, tmp_path):
    shutil.copy(Path(__file__).parent.parent / "project.yml", tmp_path)
    (tmp_path / "my comments.jsonl").write_bytes(sample_path.read_bytes().splitlines()[0])
    command = [
        sys.executable,
        "-m",
        "spacy",
        "project",
        "run",
        "all",
        ".",
        "--vars.input",
        "my comments.jsonl",
    ]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert len((tmp_path / "out" / "threads.jsonl").read_bytes().splitlines()) == 1
    assert (tmp_path / "out" / "report" / "index.html").is_file()
