#!/usr/bin/env bash
# Prints the explorer's speed, its recall by kind and its false alarms. `--help` lists the flags.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo build --release -p benchmark -p ledger -p llm_driver -p planner -p shop
"${CARGO_TARGET_DIR:-target}/release/benchmark" "$@"
