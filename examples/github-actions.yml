# Replays an app's scenarios on four machines, with no model and no key.
# Copy it to .github/workflows/, and say where llm_widgets is.
name: Scenarios

on: [push, pull_request]

env:
  LLM_WIDGETS_REPOSITORY: https://example.com/llm_widgets.git

jobs:
  replay:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --git "$LLM_WIDGETS_REPOSITORY" llm_driver
      - run: llm-driver test --shard ${{ matrix.shard }}/4 --out run
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: run

  report:
    needs: replay
    if: always()
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: cargo install --locked --git "$LLM_WIDGETS_REPOSITORY" llm_driver
      - run: llm-driver report shards/* --out report
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: report
