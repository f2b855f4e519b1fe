# Builds the Python package's wheels and its source distribution, and keeps them as artifacts. It publishes nothing.
name: Wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          # The oldest that the wheel serves.
          python-version: "3.10"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --manifest-path hosts/python/Cargo.toml --out wheels
          manylinux: "2_28"
          rust-toolchain: stable
      - name: Test the wheel
        # The case tables need Node to record them, and the Test workflow runs those.
        run: |
          python -m pip install wheels/*.whl pytest pydantic mypy
          python -m pytest hosts/python/tests --ignore hosts/python/tests/test_cases.py
      - uses: actions/upload-artifact@v6
        with:
          name: wheel-${{ matrix.os }}
          path: wheels

  source:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --manifest-path hosts/python/Cargo.toml --out wheels
          rust-toolchain: stable
      - uses: actions/upload-artifact@v6
        with:
          name: source
          path: wheels
