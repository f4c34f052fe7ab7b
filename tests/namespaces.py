"""Mounts and users of a test's own, on Linux, without needing to be root."""

import shutil
import subprocess

import pytest


def _require(*options):
    if not shutil.which("unshare") or subprocess.run(["unshare", *options, "true"], capture_output=True).returncode:
        pytest.skip("user namespaces are not allowed here")
    return ["unshare", *options]


def in_namespace(*command):
    """Runs a shell script with mounts of its own."""
    return subprocess.run([*_require("-rm"), "sh", "-ec", *map(str, command)], capture_output=True, text=True)
