"""The study of docs/model-study.md: the reader, a model writing SQL, a model writing the form, and `auto`.

usage: study.py CORPUS OUT                       grades answers.jsonl, with no model
       study.py CORPUS OUT --model NAME [FLAGS]  asks a model first, and rewrites answers.jsonl

A run that is cut short goes on from the replies in OUT/recordings.
"""

import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
MARTLET = os.environ.get("MARTLET", str(HERE.parents[1] / "build/bin/martlet"))
ANSWERS = HERE / "answers.jsonl"
DATABASES, QUESTIONS_EACH = 8, 26
AT_ONCE = 4  # databases; give the server as many slots
ENGINES = {"reader": "rules", "sql": "one-shot", "form": "form", "auto": "auto"}
PAIRS = [("form", "sql"), ("form", "reader"), ("auto", "reader")]
SETTINGS = "--temperature 0 --max-tokens 200 --max-steps 2 --max-seconds 3600 --model-timeout 3600"

Record = dict[str, Any]


def martlet(*words: object, may_decline: bool = False) -> str:
    done = subprocess.run([MARTLET, *map(str, words)], capture_output=True, text=True, check=False)
    if done.returncode > (1 if may_decline else 0):
        sys.exit(done.stderr)
    return done.stdout


def read(path: Path) -> list[Record]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def write(path: Path, records: list[Record]) -> Path:
    path.write_text("".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records))
    return path


def hash_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def sound_cases(name: str, questions: list[Record], source: Path, out: Path) -> list[Record]:
    """Without those whose gold fails, finds nothing or cuts through a tie, and in the order of their hashes."""
    martlet("init", source, "-o", out / f"{name}.yaml", "--force")
    cases = [
        {
            "id": str(question["id"]),
            "question": question["question"],
            "mart": f"{name}.yaml",
            "cluster": hash_of(name + question["sql"])[:12],
            "expect": {"sql": question["sql"], "distinct": True, "columns": "extra_allowed"},
        }
        for question in sorted(questions, key=lambda question: hash_of(question["question"]))
    ]
    checked = json.loads(martlet("eval", write(out / f"{name}.jsonl", cases), "--check", "--json", may_decline=True))
    unsound = {warning["id"] for warning in checked["warnings"]}
    return [case for case in cases if case["id"] not in unsound]


def make_suites(spider: Path, out: Path) -> list[Path]:
    """From the fifth of the databases that the reader was not fitted on."""
    questions = read(spider / "questions.jsonl")
    names = sorted({question["db"] for question in questions}, key=hash_of)
    suites: list[Path] = []
    for name in names[: len(names) // 5]:
        own = [question for question in questions if question["db"] == name]
        if len(suites) < DATABASES and len(own) >= QUESTIONS_EACH:
            cases = sound_cases(name, own, spider / f"database/{name}.sqlite", out)
            if len(cases) >= QUESTIONS_EACH:
                suites.append(write(out / f"{name}.jsonl", cases[:QUESTIONS_EACH]))
    return suites


def without_rows(response: Record | None) -> Record | None:
    """What is stored holds neither the questions nor the data."""
    outcome = response["outcome"] if response else "failed"
    if response and outcome == "answered":
        return {"kind": "sql", "sql": response["sql"], "engine": response.get("engine", "rules")}
    if response and outcome == "clarify":
        return {"kind": "clarification", "missing": response["missing"]}
    return {"kind": "refusal", "reason": response["reason"]} if response and outcome == "refused" else None


def ask(suite: Path, flags: list[str]) -> list[Record]:
    """One arm and one question at a time, so that the server's cache of the prompt is of use."""
    answers = []
    for arm, engine in ENGINES.items():
        run = suite.parent / "live" / f"{suite.stem}-{arm}"
        model = (
            []
            if arm == "reader"
            else [*SETTINGS.split(), "--reuse", "--recordings", suite.parent / "recordings", *flags]
        )
        martlet("eval", suite, "--engine", engine, "--jobs", 1, "--force", "--out", run, *model)
        for line in read(run / "answers.jsonl"):
            answers.append({"id": line["id"], "arm": arm, "response": without_rows(line["response"])})
    return answers


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    out, flags = Path(sys.argv[2]).resolve(), sys.argv[3:]
    out.mkdir(parents=True, exist_ok=True)
    suites = make_suites(Path(sys.argv[1]).resolve() / "spider-train", out)
    if flags:
        with ThreadPoolExecutor(AT_ONCE) as pool:
            write(ANSWERS, [answer for some in pool.map(lambda suite: ask(suite, flags), suites) for answer in some])
    whole = write(out / "suite.jsonl", [case for suite in suites for case in read(suite)])
    print(martlet("eval", whole, "--engine", f"recorded:{ANSWERS}", "--force", "--out", out / "run"))
    for a, b in PAIRS:
        print(martlet("compare", out / "run", out / "run", "--arm-a", a, "--arm-b", b))


if __name__ == "__main__":
    main()
