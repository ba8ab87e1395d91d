"""The one place where Ray is started or joined.

Left to itself, a local Ray listens on the machine's outward address, finds that address by aiming a
socket at a public DNS server, and asks cloud metadata services where it is running, even with usage
statistics and the dashboard off.
"""

import atexit
import logging
import os
import secrets
import shutil
import site
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from unittest.mock import patch

import ray
from ray._private import auto_init_hook, ray_constants

from acworld_env.rllib.envs import register_envs

LOOPBACK = "127.0.0.1"
_CONNECT_SECONDS = 10
# `ray start`, told its address. It refuses to join a head while clusters are turned off.
_START_NODE = """
import sys
from ray._private import ray_constants, services
from ray.scripts.scripts import main

host = sys.argv.pop(1)
services.node_ip_address_from_perspective = lambda address=None: host
ray_constants.ENABLE_RAY_CLUSTER = True
main()
"""

auto_init_hook.enable_auto_connect = False  # in case Ray was imported before this package


def start_ray(address: str | None = None, *, cpus: int | None = None) -> None:
    """Start a Ray that stays on loopback, or join the cluster at HOST:PORT, and register every id.

    A Ray that is already running is kept. `cpus` is what a new one may schedule; by default, all.
    """
    if not ray.is_initialized():
        if address is None:
            _start(cpus)
        else:
            _join(address)
    register_envs()


@contextmanager
def ray_node(
    host: str, *, port: int = 6379, head: str | None = None, cpus: int | None = None
) -> Iterator[subprocess.Popen[bytes]]:
    """Run a node of a cluster on this machine's address `host`, without any metadata query.

    It is the head, at HOST:`port`, unless `head` gives another's HOST:PORT. All nodes and drivers
    need the same RAY_AUTH_TOKEN. The node stops when the `with` block ends.
    """
    if not os.environ.get("RAY_AUTH_TOKEN"):
        raise ValueError("set RAY_AUTH_TOKEN to a secret that all the cluster's machines share")
    as_head = ["--head", f"--port={port}", "--include-dashboard=false"]
    role = [f"--address={head}"] if head else as_head
    size = [] if cpus is None else [f"--num-cpus={cpus}"]
    command = [sys.executable, "-c", _START_NODE, host, "start", "--block", *role, *size]
    command += [f"--node-ip-address={host}", "--disable-usage-stats"]
    variables = _variables() | _service_variables() | {"RAY_AUTH_MODE": "token"}
    with subprocess.Popen(command, env=os.environ | variables) as process:
        try:
            yield process
        finally:
            process.terminate()


def _variables() -> dict[str, str]:
    """Environment variables for Ray's other processes. In this one, the constant is set instead.

    With clusters turned off, Ray does not look for an outward address. Nodes are given theirs.
    """
    ray_constants.ENABLE_RAY_CLUSTER = False
    return {
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_USAGE_STATS_REPORT_URL": "",  # or a head would report that its statistics are off
    }


@cache
def _scratch_home() -> str:
    """With this file in its home folder, Ray does not query cloud metadata services. It may check
    for the file after start-up, so the folder is removed only after Ray has shut down."""
    home = tempfile.mkdtemp(prefix="acworld-ray-")
    Path(home, "ray_bootstrap_config.yaml").write_text("{}", encoding="utf-8")
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    atexit.register(ray.shutdown)  # the last one registered runs first
    return home


def _service_variables() -> dict[str, str]:
    return {
        "HOME": _scratch_home(),
        "PYTHONUSERBASE": site.getuserbase(),
        # Workers that start ahead of need would have the wrong home, and never be used.
        "RAY_enable_worker_prestart": "0",
        "RAY_prestart_worker_first_driver": "0",
    }


def _start(cpus: int | None) -> None:
    """Only Ray's own services get the scratch home; workers keep the user's files and caches."""
    if "RAY_AUTH_TOKEN_PATH" not in os.environ:
        os.environ.setdefault("RAY_AUTH_TOKEN", secrets.token_hex(32))
    workers = {"env_vars": {"HOME": str(Path.home())}}
    with patch.dict(os.environ, _variables() | _service_variables()):
        ray.init(
            address="local",
            num_cpus=cpus,
            include_dashboard=False,
            _node_ip_address=LOOPBACK,
            runtime_env=workers,
            logging_level=logging.WARNING,
        )


def _join(address: str) -> None:
    """This starts none of Ray's services. Other machines must be able to reach this one, so it
    stays on loopback only if the cluster is there."""
    host, _, port = address.rpartition(":")
    if not (host and port.isdecimal() and int(port) < 1 << 16) or "/" in host:
        raise ValueError(f"a Ray address is HOST:PORT, such as {LOOPBACK}:6379, not {address!r}")
    try:
        socket.create_connection((host, int(port)), _CONNECT_SECONDS).close()
    except OSError as error:  # Ray itself would keep trying for minutes
        raise ConnectionError(f"no Ray cluster answers at {address}: {error}") from None
    loopback = host in (LOOPBACK, "localhost")
    with patch.dict(os.environ, _variables()):
        try:
            ray.init(
                address=address,
                include_dashboard=False,
                _node_ip_address=LOOPBACK if loopback else None,
                logging_level=logging.WARNING,
            )
        except ray.exceptions.AuthenticationError:
            advice = "put its token in RAY_AUTH_TOKEN or ~/.ray/auth_token"
            raise PermissionError(f"the Ray cluster at {address} refused us; {advice}") from None
