"""Prints the path of a model's GGUF file, fetching it from Hugging Face and converting it first where needed.

usage: fetch.py OWNER/NAME[:QUANTISATION] FOLDER LLAMA

LLAMA is where `scripts/setup llama` built llama.cpp.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import urllib.parse
import urllib.request
from pathlib import Path
from typing import Any

SETTINGS = re.compile(r"(1_Pooling/)?[-.\w]+\.(json|jinja|txt|model)")
PUBLISHED_QUANTISATIONS = ("Q4_K_M", "Q8_0", "F16")  # in order of preference
SHARD = re.compile(r"-\d{5}-of-\d{5}\.gguf$")


class FetchError(Exception):
    pass


def say(message: str) -> None:
    print("==>", message, file=sys.stderr)


def from_hub(path: str) -> Any:
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    request = urllib.request.Request(f"{hub}/{urllib.parse.quote(path)}")
    if token := os.environ.get("HF_TOKEN"):
        request.add_unredirected_header("Authorization", f"Bearer {token}")
    return urllib.request.urlopen(request, timeout=300)


def download(repository: str, name: str, target: Path) -> None:
    if target.exists():
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f"{target.name}.part")
    with from_hub(f"{repository}/resolve/main/{name}") as response, draft.open("wb") as file:
        size = int(response.headers.get("Content-Length", 0))
        say(f"fetching {repository}/{name}" + (f" ({size // 10**6} MB)" if size >= 10**6 else ""))
        shutil.copyfileobj(response, file)
        if size not in (0, file.tell()):
            raise FetchError(f"the download of {name} broke off")
    draft.rename(target)


def published_files(names: list[str], quantisation: str) -> list[str]:
    """The one GGUF file of that quantisation, or else its shards in order."""
    files = sorted(name for name in names if name.endswith(".gguf") and "mmproj" not in name)
    for wanted in [quantisation] if quantisation else PUBLISHED_QUANTISATIONS:
        fitting = [name for name in files if re.search(rf"[-._/]{wanted}[-.]", f"/{name}", re.IGNORECASE)]
        if fitting:
            return [name for name in fitting if not SHARD.search(name)][:1] or fitting
    if files:
        raise FetchError(f"name one of its quantisations after a colon; it has {', '.join(files)}")
    return []


def run(command: list[str | Path], failure: str) -> None:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise FetchError(f"{failure}: {(done.stderr.strip().splitlines() or ['it gave no reason'])[-1]}")


def converted(repository: str, names: list[str], quantisation: str, folder: Path, llama: Path) -> Path:
    weights = [name for name in names if re.fullmatch(r"model[-\w]*\.safetensors", name)]
    if not weights:
        raise FetchError("it has neither GGUF nor safetensors files")
    source = folder / "source"
    for name in [name for name in names if SETTINGS.fullmatch(name)] + weights:
        download(repository, name, source / name)
    say(f"converting {repository} to GGUF")
    whole, target = folder / "whole.gguf", folder / "model.gguf"
    run([sys.executable, llama / "source/convert_hf_to_gguf.py", source, "--outfile", whole], "it cannot be converted")
    wanted = quantisation or ("F32" if "modules.json" in names else "Q8_0")  # only embedding models have that file
    try:
        run([llama / "bin/llama-quantize", whole, target, wanted], f"it cannot be made {wanted}; try Q8_0 or Q4_0")
    finally:
        whole.unlink()
    shutil.rmtree(source)
    return target


def fetch(model: str, models: Path, llama: Path) -> Path:
    parts = re.fullmatch(r"(\w[-.\w]*/\w[-.\w]*)(?::(\w+))?", model)
    if not parts:
        raise FetchError("name a model as OWNER/NAME or OWNER/NAME:QUANTISATION, or give the path of a .gguf file")
    repository, quantisation = parts[1], (parts[2] or "").upper()
    folder = models / repository / (quantisation or "default")
    ready = folder / "ready"  # names the file once it is whole, so that later starts need no network
    if not ready.exists() or not (folder / ready.read_text()).exists():
        with from_hub(f"api/models/{repository}") as response:
            names = [entry["rfilename"] for entry in json.load(response)["siblings"]]
        files = published_files(names, quantisation)
        for name in files:
            download(repository, name, folder / Path(name).name)
        file = Path(files[0]) if files else converted(repository, names, quantisation, folder, llama)
        ready.write_text(file.name)
    return folder / ready.read_text()


if __name__ == "__main__":
    try:
        print(fetch(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])))
    except (FetchError, ValueError, OSError) as error:
        sys.exit(f"local-model: cannot get {sys.argv[1]}: {error}")
