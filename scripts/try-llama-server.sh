#!/usr/bin/env bash
# Runs `llm-driver task` on the counter against a real llama-server, and checks that it ends
# cleanly within its budget, however badly the model does.
#
#   scripts/try-llama-server.sh MODEL.gguf
#
# MAX_STEPS and MAX_SECONDS set the budget. OUT names a folder to keep the report in.
# LLM_DRIVER and COUNTER_APP name binaries to use instead of building them.
set -euo pipefail

die() {
    echo "error: $*" >&2
    exit 1
}

[[ $# -eq 1 && -f $1 ]] || die "usage: $0 MODEL.gguf"
for tool in llama-server curl jq; do
    command -v "$tool" >/dev/null || die "$tool is not on PATH"
done

steps=${MAX_STEPS:-6}
seconds=${MAX_SECONDS:-180}
manifest=$(dirname "$0")/../Cargo.toml
driver=(cargo run --quiet --manifest-path "$manifest" --package llm_driver --)
app=(--package counter_app --manifest-path "$manifest")
[[ -z ${LLM_DRIVER:-} ]] || driver=("$LLM_DRIVER")
[[ -z ${COUNTER_APP:-} ]] || app=(-- "$COUNTER_APP")

scratch=$(mktemp -d)
out=${OUT:-$scratch/out}
log=$scratch/server.log

# Port 0 has the system pick a free one, which the server then logs.
llama-server --model "$1" --host 127.0.0.1 --port 0 --ctx-size 4096 >"$log" 2>&1 &
server=$!
trap 'kill "$server" 2>/dev/null || true; wait "$server" || true; rm -rf "$scratch"' EXIT

is_ready() {
    url=$(grep -Eom1 'http://127\.0\.0\.1:[1-9][0-9]*' "$log") &&
        curl --silent --fail --noproxy '*' --max-time 5 --output /dev/null "$url/health"
}
until is_ready; do
    if ! kill -0 "$server" 2>/dev/null || ((SECONDS > 120)); then
        tail -n 20 "$log" >&2
        die "llama-server did not start"
    fi
    sleep 0.5
done

status=0
env -u OPENAI_API_KEY "${driver[@]}" task "Make the counter show 2" \
    --model openai:local --base-url "$url/v1" --max-reply-tokens 300 \
    --max-steps "$steps" --max-seconds "$seconds" --out "$out" "${app[@]}" || status=$?

jq --exit-status --argjson status "$status" --argjson steps "$steps" --argjson seconds "$seconds" '
    .format == 1 and .partial == false
    and .cases[0].status == ["passed", "failed", "undecided"][$status]
    and .stats.steps >= 1 and .stats.steps <= $steps and .stats.seconds <= $seconds + 15
    and .stats.tokens.input > 0 and .stats.tokens.output > 0
' "$out/report.json" >/dev/null || die "the run did not end cleanly (exit status $status)"

echo
echo "The run ended cleanly, with exit status $status: $(jq --compact-output .stats "$out/report.json")"
