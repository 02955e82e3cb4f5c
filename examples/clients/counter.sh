#!/usr/bin/env bash
# Drives the counter from a shell, and leaves a regression test in the current folder.
# Usage: counter.sh COUNTER_APP [ARGS…], with llm-driver on the PATH.
set -euo pipefail

export LLM_DRIVER_SESSION=counter-$$
llm-driver start -- "$@"
trap 'llm-driver stop' EXIT

llm-driver 'do' 'click "Increment"'
llm-driver 'do' 'click "Increment"' 'expect text "2"'
llm-driver screenshot counter.png

llm-driver save counter.md --title "It counts to two"
llm-driver test counter.md -- "$@"
