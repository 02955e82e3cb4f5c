name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    # The generated code is compared with what Debian 12's capnp compiler writes.
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        command: [.ci/run, .ci/systems wine]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: ${{ matrix.command }}

  others:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
    defaults:
      run:
        shell: bash
    steps:
      # Some tests compare with files as they were committed.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
      - run: rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - run: grep -v '^#' .ci/portable-tests | xargs cargo test --workspace --test e2e --
