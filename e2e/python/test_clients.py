"""Runs the example clients."""

import os
import subprocess
import sys


def test_pycapnp_drives_both_services(workspace, binaries):
    client = workspace / "examples/clients/counter.py"
    printed = subprocess.check_output([sys.executable, client, binaries / "counter_app"], text=True)

    assert "done ['IncrementPressed']" in printed
    assert '\n  text "1"\n' in printed
    assert '[Text: "2"]' in printed


def test_a_shell_script_drives_the_counter_and_fails_on_the_swapped_one(
    workspace, binaries, tmp_path
):
    def run(*arguments):
        script = workspace / "examples/clients/counter.sh"
        path = f"{binaries}{os.pathsep}{os.environ['PATH']}"
        variables = os.environ | {"PATH": path, "XDG_RUNTIME_DIR": str(tmp_path)}
        command = [script, binaries / "counter_app", *arguments]
        return subprocess.run(command, cwd=tmp_path, env=variables, check=False).returncode

    assert run("--bug", "swapped") == 1
    assert run() == 0
    assert (tmp_path / "counter.png").read_bytes().startswith(b"\x89PNG")
    assert '- `expect text "2"`' in (tmp_path / "counter.md").read_text()
    assert list(tmp_path.glob("llm-driver/*.json")) == []
