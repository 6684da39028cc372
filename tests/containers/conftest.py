"""Stands in for the internet, in the network and the mounts that `unshare` gave this run."""

import json
import os
import socket
import ssl
import subprocess
from contextlib import suppress

import httpx
import pytest
import trustme

from tests.containers.build import DOMAIN
from tests.server import eventually

# The last is a container's, on Docker's usual network.
SERVER, CLIENTS, CONTAINER = "203.0.113.1", ("198.51.100.7", "198.51.100.8"), "172.18.0.2"
ACME = "https://127.0.0.1:14000/dir"


@pytest.fixture(scope="session")
def network(tmp_path_factory):
    assert socket.if_nameindex() == [(1, "lo")], "Run this with `make test-containers`."
    hosts = tmp_path_factory.mktemp("network") / "hosts"
    hosts.write_text(f"127.0.0.1 localhost\n{SERVER} {DOMAIN}\n{CONTAINER} broadside\n")
    subprocess.run(["mount", "--bind", hosts, "/etc/hosts"], check=True)
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    for address in (SERVER, *CLIENTS, CONTAINER):
        subprocess.run(["ip", "address", "add", address, "dev", "lo"], check=True)


@pytest.fixture(scope="session")
def authority(network, tmp_path_factory):
    """Pebble issues a certificate once its challenge is met. Yields a file of what to trust."""
    folder, own = tmp_path_factory.mktemp("pebble"), trustme.CA()
    own.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "own.pem")
    config = dict.fromkeys(["certificate", "privateKey"], "own.pem")
    config |= {"listenAddress": "127.0.0.1:14000", "managementListenAddress": "127.0.0.1:15000"}
    config |= {"httpPort": 80, "tlsPort": 443}
    (folder / "config.json").write_text(json.dumps({"pebble": config}))
    own.configure_trust(trust := ssl.create_default_context())

    def root():
        with suppress(httpx.TransportError):
            return httpx.get("https://127.0.0.1:15000/roots/0", verify=trust).content

    at_once = os.environ | {"PEBBLE_VA_NOSLEEP": "1", "PEBBLE_WFE_NONCEREJECT": "0"}
    with subprocess.Popen(["pebble", "-config=config.json"], cwd=folder, env=at_once) as pebble:
        try:
            (folder / "trusted.pem").write_bytes(eventually(root) + own.cert_pem.bytes())
            yield folder / "trusted.pem"
        finally:
            pebble.terminate()
