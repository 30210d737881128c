"""What a small run costs, and what being installed costs other people's programs.

    python benchmarks/startup.py

Run it without torch installed: spaCy imports torch if it can, which flatters both ratios.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from common import analyze_command, python

SAMPLE = Path(__file__).parent.parent / "assets" / "sample.jsonl"
REPEATS = 5
BLANK = """
import time, spacy
spacy.pipeline.factories.register_factories()
started = time.perf_counter()
import spacy_comments.factories
ours = time.perf_counter()
spacy.blank("en")
print((ours - started) / (time.perf_counter() - ours))
"""


def main() -> None:
    importing = min(python("-c", "import spacy").seconds for _ in range(REPEATS))
    with TemporaryDirectory() as folder:
        sample = min(analyze_command(SAMPLE, Path(folder, str(n))).seconds for n in range(REPEATS))
    print(f"the sample: {sample:.2f} s, {sample / importing:.2f} times `import spacy`")
    shares = [float(subprocess.check_output([sys.executable, "-c", BLANK])) for _ in range(REPEATS)]
    print(f'our entry points add {sorted(shares)[REPEATS // 2]:.1%} to spacy.blank("en")')


if __name__ == "__main__":
    main()
