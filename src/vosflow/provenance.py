"""Which code and which machine made a result."""

import ast
import json
import platform
import shutil
import subprocess
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from vosflow.files import digest, file_digest

PACKAGE = Path(__file__).resolve().parent

PLUMBING = {
    "vosflow.arrays",
    "vosflow.data.archive",
    "vosflow.data.limits",
    "vosflow.errors",
    "vosflow.files",
    "vosflow.models.device",
    "vosflow.pipeline.task",
    "vosflow.plugins",
    "vosflow.progress",
    "vosflow.provenance",
    "vosflow.settings",
    "vosflow.streaming",
}
"""These carry values and compute none. Editing one should not redo every stage."""


@cache
def commit() -> str:
    """The commit of a checkout or of a git install, and otherwise the package's version."""
    checkout = PACKAGE.parents[1]
    if PACKAGE.parent.name == "src" and (checkout / ".git").exists() and shutil.which("git"):
        describe = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
        answer = subprocess.run(describe, cwd=checkout, capture_output=True, text=True)
        if answer.returncode == 0:
            return answer.stdout.strip()
    installed = distribution("vosflow")
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    return origin.get("vcs_info", {}).get("commit_id", f"v{installed.version}")


def processor() -> str:
    info = Path("/proc/cpuinfo")
    for line in info.read_text().splitlines() if info.exists() else ():
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.machine()


@cache
def code_digest(module: str) -> str:
    """Digest a module's source with that of all the modules of ours that it imports."""
    return digest({name: _source_digest(_source(name)) for name in imported_modules(module)})


def remember_sources() -> None:
    """A long-lived process goes on running the code that it has imported, whatever is edited."""
    for source in PACKAGE.rglob("*.py"):
        _source_digest(source)


_source_digest = cache(file_digest)


def imported_modules(module: str) -> set[str]:
    """Read the imports without running them: the inventory must not wait for torch."""
    found, unread = {module}, [module]
    while unread:
        new = _direct_imports(unread.pop()) - found
        found |= new
        unread += new
    return found


@cache
def _direct_imports(module: str) -> frozenset[str]:
    names: set[str] = set()
    for node in ast.walk(ast.parse(_source(module).read_bytes())):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names |= {str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)}
    ours = (n for n in names if n.startswith("vosflow.") and _source(n).is_file())
    return frozenset(name for name in ours if not PLUMBING & {name, name.rpartition(".")[0]})


def _source(module: str) -> Path:
    return PACKAGE.parent / f"{module.replace('.', '/')}.py"
