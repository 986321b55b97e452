name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # The tests compare with Debian's tools, and fail here without them.
  linux:
    runs-on: ubuntu-latest
    container: node:22-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: scripts/install-tools
      - run: npm test

  # Here, the tests that need those tools are skipped.
  others:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm test
