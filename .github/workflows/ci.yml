name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: "20.19"
      - run: .ci/run

  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: "24"
      - run: npm test

  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      CSC_IDENTITY_AUTO_DISCOVERY: "false"
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: "24"
      - run: npm run desktop:dist
      - name: Launch the app
        if: runner.os != 'Linux'
        run: node scripts/launch-desktop.mjs
      - name: Launch the app, with its sandbox, on a virtual display
        if: runner.os == 'Linux'
        run: |
          sudo chown root out/installers/linux-unpacked/chrome-sandbox
          sudo chmod 4755 out/installers/linux-unpacked/chrome-sandbox
          xvfb-run --auto-servernum node scripts/launch-desktop.mjs
      - uses: actions/upload-artifact@v4
        with:
          name: hushport-${{ runner.os }}
          path: out/installers/hushport-*
          if-no-files-found: error
