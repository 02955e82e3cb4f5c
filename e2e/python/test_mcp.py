"""Drives `llm-driver mcp` from the official MCP client SDK."""

import asyncio
import base64
import json
import os
import shutil
import subprocess

from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client


def serve(binaries, folder, app, script, **variables):
    """Runs `script` with a function that calls a tool, and gives whether it failed and its text."""
    server = StdioServerParameters(
        command=str(binaries / "llm-driver"),
        args=["mcp", *map(str, app)],
        cwd=folder,
        env=os.environ | variables,
    )

    async def connect():
        async with stdio_client(server) as streams, ClientSession(*streams) as session:
            await session.initialize()

            async def call(tool, **arguments):
                result = await session.call_tool(tool, arguments)
                [content] = result.content
                return result.is_error, content.text if content.type == "text" else content.data

            await script(call, (await session.list_tools()).tools)

    asyncio.run(connect())


def test_an_agent_tries_the_counter_and_leaves_a_test(binaries, tmp_path):
    counter = ["--", binaries / "counter_app"]

    async def script(call, tools):
        names = {tool.name for tool in tools if tool.description}
        assert names == {"look", "act", "screenshot", "restart", "explore", "diff", "save"}

        failed, screen = await call("look", find="Info")
        assert not failed and "#info_input" in screen and "#increment_button" not in screen

        failed, told = await call("act", actions=['click "Increment"', 'expect text "1"'])
        assert not failed and '~ text "0" → text "1"' in told and "Decrement" not in told

        failed, told = await call("act", actions=["click #incremnt", 'click "Increment"'])
        assert failed and "#increment_button" in told

        assert base64.b64decode((await call("screenshot"))[1]).startswith(b"\x89PNG")
        assert 'text "1"' in (await call("restart", replay=True))[1]
        assert not (await call("save", path="counter.md", title="It counts"))[0]
        assert 'text "0"' in (await call("restart"))[1]
        assert "used 3 of 3 controls" in (await call("explore", steps=40))[1]

    serve(binaries, tmp_path, counter, script)

    test = [binaries / "llm-driver", "test", tmp_path / "counter.md", *counter]
    assert subprocess.run(test, check=False).returncode == 0
    assert subprocess.run([*test, "--bug", "swapped"], check=False).returncode == 1


def test_a_crash_is_a_tool_error_and_the_server_goes_on(binaries, tmp_path):
    async def script(call, _):
        failed, told = await call("act", actions=['type "Highest price" "x"'])
        assert failed and "crashed at examples/shop/src" in told and "restart" in told
        assert (await call("look"))[0]
        assert not (await call("restart"))[0]

    serve(binaries, tmp_path, ["--", binaries / "shop", "--bug", "price-unwrap"], script)


def test_a_restart_builds_first_and_returns_the_compilers_errors(binaries, tmp_path):
    """The package stands in for an app: it hands over to the counter, to need no build of iced."""
    files = {
        "llm_widgets/Cargo.toml": '[package]\nname = "llm_widgets"\n[features]\nremote = []',
        "llm_widgets/src/lib.rs": "",
        "Cargo.toml": '[package]\nname = "app"\n[dependencies]\nllm_widgets.path = "llm_widgets"',
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "src").mkdir()

    def write_main(arguments):
        counter = json.dumps(str(binaries / "counter_app"))
        body = f"std::process::Command::new({counter}){arguments}.status().unwrap();"
        (tmp_path / "src/main.rs").write_text(f"fn main() {{ {body} }}")

    async def script(call, _):
        assert not (await call("act", actions=['click "Increment"']))[0]

        write_main(".nonsense()")
        failed, told = await call("restart")
        assert failed and "error[E0599]" in told and "src/main.rs" in told
        assert 'text "1"' in (await call("look"))[1]

        write_main('.args(&["--bug", "swapped"])')
        assert 'text "-1"' in (await call("restart", replay=True))[1]

    write_main("")
    assert shutil.which("cargo")
    serve(binaries, tmp_path, ["-p", "app"], script, CARGO_TARGET_DIR=str(tmp_path / "target"))


def test_a_call_is_answered_while_the_app_is_being_built(binaries, tmp_path):
    (tmp_path / "src").mkdir()
    (tmp_path / "src/main.rs").write_text("fn main() {}")
    (tmp_path / "Cargo.toml").write_text(
        "[package]\nname = 'app'\nedition = '2024'\n[dependencies]\nllm_widgets = '0.1'\n"
    )
    cargo = tmp_path / "slow-cargo"
    cargo.write_text(
        f'#!/bin/sh\n[ "$1" = build ] || exec {shutil.which("cargo")} "$@"\n'
        "printf 'Building [=>  ] 12/405: winit\\r' >&2\n"
        "until [ -e done ]; do sleep 0.1; done\n"
        "echo 'error: no linker' >&2; exit 1\n"
    )
    cargo.chmod(0o755)

    async def script(call, _tools):
        failed, told = await call("look")
        assert failed and "still being built" in told and "same call again" in told

        (tmp_path / "done").touch()
        failed, told = await call("look")
        assert failed and "no linker" in told

    serve(binaries, tmp_path, [], script, CARGO=str(cargo))
