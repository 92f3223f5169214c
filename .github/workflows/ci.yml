name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container:
      # The tests compare with Debian 12's R, plink2 and bcftools. Ubuntu has other versions, and Chromium only as a snap.
      image: node:20-bookworm
      # The fault tests need killed processes to be reaped, and mount small disks to fill.
      options: --init --privileged
    steps:
      - uses: actions/checkout@v4
        with:
          # The examples in the last release's manual are read from the history.
          fetch-depth: 0
          persist-credentials: false
      - name: Give the checkout to the container's user, so that git accepts it
        run: chown -R "$(id -u)" .
      - run: .ci/run
