"""Runs inside Pyodide, in the worker and in the build. Puts the site's archives to use."""

import gc
import sys
from pathlib import Path

gc.disable()
sys.path.insert(0, "/besmc.zip")

from besm_dsl import render  # noqa: E402
from besm_dsl.base import resources  # noqa: E402
from besm_dsl.browser.resources import ArchiveResources  # noqa: E402

resources.provide(provider := ArchiveResources(Path("/fonts")))
provider.add("/besmc.zip")

from besm_dsl.browser.api import call  # noqa: E402, F401

gc.freeze()
gc.enable()


def add_printing() -> None:
    sys.path.append("/printing.zip")
    render.__path__.append("/printing.zip/besm_dsl/render")
    provider.add("/printing.zip")
