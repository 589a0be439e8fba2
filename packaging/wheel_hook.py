"""The step of building a wheel that compiles the program and puts it inside the Python package."""

import os
import subprocess
import sys
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ProgramHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # `make package` has staged the program already. An editable install uses the one in build/.
        staged = os.environ.get("MARTLET_STAGED")
        if not staged:
            subprocess.run(
                ["make", "build"] if version == "editable" else ["make", "library", "site"], cwd=self.root, check=True
            )
        if version == "editable":
            return
        if not staged:
            self.scratch = TemporaryDirectory()
            staged = self.scratch.name
            subprocess.run([sys.executable, "packaging/stage.py", staged], cwd=self.root, check=True)
        build_data["force_include"][staged] = "martlet/_program"
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-manylinux_2_28_x86_64"
