# No host has run this workflow yet. It passes actionlint.
name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  everything:
    name: All tests, on Linux
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      # PyPI's Torch for Linux is a CUDA build of several gigabytes.
      PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: .ci/run

  systems:
    name: Pins and files, on ${{ matrix.system }} with Python ${{ matrix.python }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install . grimp pytest
      - run: daifugo arena selfplay heuristic
      - run: python -m pytest tests/pins -k "as_released or as_it_did"
      - run: python -m pytest tests/_support tests/package/test_dependencies.py
