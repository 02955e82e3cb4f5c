# Replays an app's scenarios, and shows what a pull request changes. It needs no model and no key.
# Copy it to .github/workflows/, and say where llm_widgets is.
name: GUI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  LLM_WIDGETS_REPOSITORY: https://example.com/llm_widgets.git

jobs:
  gui:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: actions/cache@v6
        with:
          path: |
            ~/.cargo/bin/llm-driver
            ~/.cargo/.crates.toml
            ~/.cargo/.crates2.json
            ~/.cargo/git/db
            ~/.cargo/registry/cache
            ~/.cargo/registry/index
            target/driven
            target/llm-driver/corpus.json
          key: gui-${{ github.sha }}
          restore-keys: gui-
      - run: cargo install --locked --git "$LLM_WIDGETS_REPOSITORY" llm_driver
      - run: llm-driver test --out target/suite
      - if: github.event_name == 'pull_request'
        run: llm-driver diff --base "origin/$GITHUB_BASE_REF"
      - if: always() && hashFiles('target/llm-driver/summary.md') != ''
        run: cat target/llm-driver/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: gui
          path: |
            target/suite
            target/llm-driver
