"""Scores `ask` on Spider's questions, over marts straight from `init`, and fails if too many answers differ from the gold.

    gate.py BUILD CORPUS MOST_DIFFERING

It leaves out the fifth of the databases that the fit leaves out: a score that every change is held to is a tuned one.
"""

import itertools
import sys
import tempfile
from collections import Counter
from pathlib import Path

from examples import matches, spider
from process import Process


def main(program: Path, corpus: Path, most_differing: int) -> int:
    verdicts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as work:
        for mart, examples in itertools.groupby(
            spider(program, corpus / "spider-train", Path(work)), lambda one: one.mart
        ):
            martlet = Process(program, "batch", "--mart", mart)
            for example in examples:
                reply = martlet.ask({"op": "ask", "question": example.question})
                if reply["outcome"] != "answered":
                    verdicts["declined"] += 1
                    continue
                gold = example.golds[0]
                assert not isinstance(gold, str)
                verdicts["right" if matches(reply["rows"], gold, example.extra_columns) else "differ"] += 1
            martlet.close()
    print(
        *(f"{count} {verdict}," for verdict, count in verdicts.most_common()),
        f"and at most {most_differing} may differ",
    )
    return verdicts["differ"] > most_differing


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]).resolve() / "bin/martlet", Path(sys.argv[2]).resolve(), int(sys.argv[3])))
