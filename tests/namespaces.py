"""Mounts and users of a test's own, on Linux, without needing to be root."""

import os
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


def as_a_user():
    """What to put before a command so that permissions bind it, which they do not for root."""
    return _require("--user", "--map-user=1000", "--map-group=1000") if os.geteuid() == 0 else []
