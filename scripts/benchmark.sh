#!/usr/bin/env bash
# Builds the example apps in release, and measures the product on them. `--help` lists the parts.
set -euo pipefail
cd "$(dirname "$0")/.."

# Features unify within one build, and this package must have `remote` off.
[ "${1:-}" != speed ] || cargo build --release -p floor
cargo build --release -p benchmark -p counter_app -p field -p ledger -p llm_driver -p planner -p shop
"${CARGO_TARGET_DIR:-target}/release/benchmark" "$@"
