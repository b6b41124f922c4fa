# Copy to .github/workflows/mc.yml, in a repository with an mc.toml at its top.
# A small gate needs only one job, with: mc gate --format github --traces traces
name: mc

on:
  push:
  pull_request:

permissions:
  contents: read

env:
  # Pin a version, so that all jobs run the same mc.
  MC: github.com/mc/mc/cmd/mc@latest

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
      SHARDS: ${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - run: go install "$MC"
      - name: Check this shard
        run: mc gate --shard "$SHARD/$SHARDS" --timeout 10m --format json > "shard-$SHARD.json"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard-*.json

  # Make this job the required one: it also fails if a shard is missing.
  gate:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - run: go install "$MC"
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          merge-multiple: true
      - name: Join the shards, and annotate what failed
        run: mc gate --merge shard-*.json --format github --traces traces
      - uses: actions/upload-artifact@v4
        if: ${{ failure() }}
        with:
          name: counterexamples
          path: traces
          if-no-files-found: ignore
