"""Drives the counter from Python, through the generic service and through its own.

pip install pycapnp
python examples/clients/counter.py target/debug/counter_app
"""

import asyncio
import os
import secrets
import socket
import subprocess
import sys
from pathlib import Path

import capnp

WORKSPACE = Path(__file__).parents[2]
generic = capnp.load(str(WORKSPACE / "schema" / "app.capnp"))
typed = capnp.load(str(WORKSPACE / "counter_app" / "counter.capnp"))


async def drive(address: str, token: str) -> None:
    """Counts to two, once with an action string and once with a typed message."""
    host, port = address.rsplit(":", 1)
    stream = await capnp.AsyncIoStream.create_connection(host=host, port=int(port))
    client = capnp.TwoPartyClient(stream)
    app = (await client.bootstrap().cast_as(generic.Gate).open(token)).app

    outcome = (await app.act('click "Increment"', {"format": "outline"})).outcome
    print(outcome.status.which(), list(outcome.messages))
    print(outcome.text)

    counter = (await app.extension()).service.as_interface(typed.CounterService)
    await counter.sendMessage({"id": "increment_button", "action": "incrementPressed"})
    print((await counter.getTextUi()).uiText)


def main(program: str) -> None:
    """Launches the app, which calls back with its address and quits when that call is closed."""
    token = secrets.token_hex(16)

    with socket.create_server(("127.0.0.1", 0)) as launcher:
        launcher.settimeout(30)
        variables = {
            "LLM_WIDGETS_HOST": "headless",
            "LLM_WIDGETS_TOKEN": token,
            "LLM_WIDGETS_LAUNCHER": f"127.0.0.1:{launcher.getsockname()[1]}",
        }
        with (
            subprocess.Popen([program], env=os.environ | variables),
            launcher.accept()[0] as lifeline,
            lifeline.makefile() as lines,
        ):
            offered, address = lines.readline().split()
            if not secrets.compare_digest(offered, token):
                sys.exit("something other than the app has called back")
            asyncio.run(capnp.run(drive(address, token)))


if __name__ == "__main__":
    main(sys.argv[1])
