"""Lays out the built program with all that it needs, as a folder that can be moved: `stage.py FOLDER`."""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PREFIX = Path(os.environ.get("MARTLET_TOOLCHAIN", ROOT / ".toolchain")).absolute() / "build"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "martlet-build"
COMPILED_IN = {"cli11", "jwt-cpp", "libboost-headers", "tzdata", "yaml-cpp-static"}
COMPLETIONS = {
    "bash": "share/bash-completion/completions/martlet",
    "zsh": "share/zsh/site-functions/_martlet",
    "fish": "share/fish/vendor_completions.d/martlet.fish",
}


def binutil(name: str, *arguments: str | Path) -> str:
    program = PREFIX / "bin" / f"x86_64-conda-linux-gnu-{name}"
    return subprocess.run([program, *arguments], check=True, capture_output=True, text=True).stdout


def libraries_of(program: Path) -> list[str]:
    """What it loads from the toolchain, directly or not, by its path under lib/. The C library is the system's."""
    found = ["libduckdb.so", *(f"mariadb/plugin/{path.name}" for path in (PREFIX / "lib/mariadb/plugin").glob("*.so"))]
    unread = [program, *(PREFIX / "lib" / name for name in found)]
    while unread:
        for needed in re.findall(r"NEEDED\s+(\S+)", binutil("objdump", "-p", unread.pop())):
            for name in (needed, f"mariadb/{needed}"):
                if name not in found and (PREFIX / "lib" / name).exists():
                    found.append(name)
                    unread.append(PREFIX / "lib" / name)
    return found


def copy_binary(source: Path, target: Path, replacements: dict[str, str]) -> None:
    """Copies it stripped, with paths rewritten inside its C strings, which keep their places."""
    target.parent.mkdir(parents=True, exist_ok=True)
    binutil("strip", "--strip-unneeded", "-o", target, source)
    content = target.read_bytes()
    for old, new in replacements.items():
        before, after = os.fsencode(old), os.fsencode(new)
        if len(after) > len(before):
            sys.exit(f"stage: {old} is too short a path to rewrite; set MARTLET_TOOLCHAIN to a longer one")
        for text in sorted(set(re.findall(re.escape(before) + rb"[^\0]*\0", content)), key=len, reverse=True):
            content = content.replace(text, text.replace(before, after).ljust(len(text), b"\0"))
    target.write_bytes(content)
    target.chmod(0o755)


def licence_files(package: dict[str, Any]) -> list[Path]:
    installed = [PREFIX / name for name in package["files"] if name.startswith("share/licenses/")]
    unpacked = Path(package["extracted_package_dir"]) / "info"
    if not unpacked.exists():
        sys.exit(f"stage: the licence of {package['name']} has left the download cache; remove {PREFIX} and try again")
    return installed + sorted(path for path in (unpacked / "licenses").rglob("*") if path.is_file())


def write_licences(folder: Path, libraries: list[str]) -> None:
    shipped = {f"lib/{name}" for name in libraries}
    index = [
        "Martlet ships with these, as their makers or conda-forge built them, but for symbols and built-in paths.",
        "",
    ]
    for record in sorted((PREFIX / "conda-meta").glob("*.json")):
        package = json.loads(record.read_text())
        if package["name"] not in COMPILED_IN and shipped.isdisjoint(package["files"]):
            continue
        index.append(f"{package['name']} {package['version']}: {package['license']}")
        for number, path in enumerate(licence_files(package), 1):
            (folder / package["name"]).mkdir(parents=True, exist_ok=True)
            target = folder / package["name"] / path.name
            shutil.copyfile(path, target.with_name(f"{number}-{path.name}") if target.exists() else target)
    (folder / "duckdb").mkdir()
    with tarfile.open(max(CACHE.glob("duckdb-*.tgz"), key=os.path.getmtime)) as archive:
        licence = archive.extractfile("package/LICENSE")
        assert licence is not None
        (folder / "duckdb" / "LICENSE").write_bytes(licence.read())
    (folder / "wordnet").mkdir()
    shutil.copyfile(PREFIX / "share/wordnet/LICENSE", folder / "wordnet" / "LICENSE")
    (folder / "INDEX.txt").write_text("\n".join([*index, "duckdb 2.0: MIT", "wordnet 3.1: WordNet licence", ""]))


def stage(folder: Path) -> None:
    program = ROOT / "build/bin/martlet"
    libraries = libraries_of(program)
    copy_binary(program, folder / "bin/martlet", {f"{PREFIX}/lib": "$ORIGIN/../lib"})
    for name in libraries:
        # Libraries look for settings and plug-ins under the path that they were installed at, which on another
        # machine anyone might own.
        copy_binary(PREFIX / "lib" / name, folder / "lib" / name, {str(PREFIX): "/usr"})

    # Apart from lib/, so that a program that links it is not given our copies of other libraries.
    library = "library/libmartlet.so.1"
    copy_binary(ROOT / "build" / library, folder / library, {f"{PREFIX}/lib": "$ORIGIN/../lib"})
    shutil.copytree(ROOT / "include", folder / "include")
    (folder / "lib/cmake/Martlet").mkdir(parents=True)
    shutil.copy(ROOT / "packaging/MartletConfig.cmake", folder / "lib/cmake/Martlet")
    shutil.copytree(ROOT / "build/site", folder / "share/martlet/site")

    made_by_users = shutil.ignore_patterns("*.duckdb*", "martlet.store*", "__pycache__", ".*")
    shutil.copytree(ROOT / "examples", folder / "share/martlet/examples", ignore=made_by_users)
    shutil.copytree(PREFIX / "share/zoneinfo", folder / "share/zoneinfo")
    shutil.copytree(PREFIX / "share/wordnet", folder / "share/wordnet")
    for shell, place in COMPLETIONS.items():
        (folder / place).parent.mkdir(parents=True)
        shutil.copyfile(ROOT / f"src/cli/data/martlet.{shell}", folder / place)
    manual = folder / "share/doc/martlet"
    shutil.copytree(ROOT / "docs", manual / "docs")
    for name in ("README.md", "LICENSE"):
        shutil.copyfile(ROOT / name, manual / name)
    write_licences(manual / "third-party", libraries)


if __name__ == "__main__":
    stage(Path(sys.argv[1]))
