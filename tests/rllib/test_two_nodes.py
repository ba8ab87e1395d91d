"""Training on a cluster of two nodes, each in a network namespace that has no route out.

`make cluster-check` runs it. It needs root and iproute2.
"""

import os
import secrets
import signal
import subprocess
import sys

import pytest

from tests.playing import variables

HEAD, WORKER = "10.203.0.1", "10.203.0.2"

WORKER_NODE = f"""
import socket, sys, time
from acworld_env.rllib import ray_node

while socket.socket().connect_ex(("{HEAD}", 6379)):
    time.sleep(0.5)
with ray_node("{WORKER}", head="{HEAD}:6379", cpus=2):
    sys.stdin.read()
"""
DRIVER = f"""
import os, signal, socket, time
from acworld_env import rllib
import ray

def runners(algorithm):
    where = lambda _: (ray.util.get_node_ip_address(), os.getpid())
    return algorithm.env_runner_group.foreach_env_runner(where, local_env_runner=False)

with rllib.ray_node("{HEAD}", cpus=0) as node:
    while socket.socket().connect_ex(("{HEAD}", 6379)):
        assert node.poll() is None
        time.sleep(0.5)
    rllib.start_ray("{HEAD}:6379")
    algorithm = rllib.ppo_config("market-5x5", runners=2).build_algo()
    steps = algorithm.train()["num_env_steps_sampled_lifetime"]
    before = runners(algorithm)
    assert [host for host, _ in before] == ["{WORKER}"] * 2, before

    os.kill(before[0][1], signal.SIGKILL)
    while len(after := runners(algorithm)) < 2 or after == before:
        result = algorithm.train()
        assert result["num_env_steps_sampled_lifetime"] > steps
        steps = result["num_env_steps_sampled_lifetime"]
    assert algorithm.train()["fault_tolerance"]["num_healthy_workers"] == 2
    print(f"trained {{steps}} steps; the runners went from {{before}} to {{after}}")
    algorithm.stop()
    ray.shutdown()
"""


def ip(command):
    subprocess.run(["ip", *command.split()], check=True)


@pytest.fixture
def namespaces():
    names = [f"acworld-{os.getpid()}-{node}" for node in ("head", "worker")]
    for name in names:
        ip(f"netns add {name}")
    try:
        ip(f"link add wire netns {names[0]} type veth peer wire netns {names[1]}")
        for name, host in zip(names, (HEAD, WORKER), strict=True):
            ip(f"-n {name} address add {host}/30 dev wire")
            ip(f"-n {name} link set wire up")
            ip(f"-n {name} link set lo up")
        yield names
    finally:
        for name in names:
            ip(f"netns delete {name}")


def packets_without_a_route(namespace):
    """A query of a metadata address, or of any other outside host, would count here."""
    command = ["ip", "netns", "exec", namespace, "cat", "/proc/net/snmp"]
    names, values = subprocess.check_output(command, text=True).splitlines()[:2]
    return int(values.split()[names.split().index("OutNoRoutes")])


@pytest.mark.long
def test_runners_on_the_second_node_sample_and_one_can_be_killed(namespaces):
    head, worker = (["ip", "netns", "exec", name, sys.executable, "-c"] for name in namespaces)
    shared = variables() | {"RAY_AUTH_TOKEN": secrets.token_hex(32), "RAY_AUTH_MODE": "token"}
    with subprocess.Popen([*worker, WORKER_NODE], env=shared, stdin=subprocess.PIPE) as node:
        try:
            subprocess.run([*head, DRIVER], env=shared, check=True, timeout=400)
        except BaseException:
            node.send_signal(signal.SIGINT)
            raise
    assert [packets_without_a_route(name) for name in namespaces] == [0, 0]
