# The student's round and the instructor's, on real Windows and macOS.
# This workflow has been checked with actionlint, and has not been run yet.
name: Windows and macOS

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  round:
    name: ${{ matrix.round }} on ${{ matrix.os }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
        python: ["3.11", "3.14"]
        round: [student, instructor]
    env:
      PY_PYTHON3: ${{ matrix.python }} # start.bat asks the launcher for `py -3`, which is otherwise the newest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python start.py python scripts/check_system.py ${{ matrix.round }}
