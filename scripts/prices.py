#!/usr/bin/env python3
"""Rewrites src/llm/data/prices.json from the table in the latest release of LiteLLM on PyPI."""

import json
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

TARGET = Path(__file__).resolve().parents[1] / "src/llm/data/prices.json"
PREFIXES = {"openai": "openai", "anthropic": "anthropic", "azure": "azure", "gemini": "openai"}
RATES = {
    "input": "input_cost_per_token",
    "cached": "cache_read_input_token_cost",
    "cache_write": "cache_creation_input_token_cost",
    "output": "output_cost_per_token",
}


def latest_table() -> tuple[str, dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary", ":all:"]
        subprocess.run([*pip, "--dest", folder, "litellm"], check=True)
        (wheel,) = Path(folder).glob("*.whl")
        with zipfile.ZipFile(wheel) as archive:
            return wheel.name.split("-")[1], json.loads(
                archive.read("litellm/model_prices_and_context_window_backup.json")
            )


def price_of(entry: dict[str, Any]) -> dict[str, float]:
    price = {ours: round(entry[theirs] * 1e6, 6) for ours, theirs in RATES.items() if entry.get(theirs)}
    tiers = [re.fullmatch(r"input_cost_per_token_above_(\d+)k_tokens", key) for key in entry]
    if starts := [int(tier[1]) * 1000 for tier in tiers if tier]:
        price["up_to"] = min(starts)
    return price


def main() -> None:
    version, table = latest_table()
    models = {}
    for name, entry in table.items():
        provider = entry.get("litellm_provider")
        bare = name.removeprefix(f"{provider}/")
        if provider in PREFIXES and entry.get("mode") in ("chat", "responses") and not re.search("[/:]", bare):
            price = price_of(entry)
            if "input" in price and "output" in price:
                models[f"{PREFIXES[provider]}:{bare}"] = price
    lines = ",\n".join(f"    {json.dumps(name)}: {json.dumps(models[name])}" for name in sorted(models))
    note = json.dumps(f"US dollars for a million tokens, from LiteLLM {version}. scripts/prices.py writes this file.")
    TARGET.write_text(f'{{\n  "martlet_prices": 1,\n  "note": {note},\n  "models": {{\n{lines}\n  }}\n}}\n')


if __name__ == "__main__":
    main()
