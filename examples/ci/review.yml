# Copy to .github/workflows/review.yml, in a fork of PostgreSQL.
# With one job, the whole of it is: mc review . --base HEAD^ --format github --traces traces
name: mc review

on: pull_request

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
      # This is the pull request merged into its target, which is thus HEAD^.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - run: go install "$MC"
      - name: Search this shard
        run: mc review . --base HEAD^ --shard "$SHARD/$SHARDS" --format json > "$RUNNER_TEMP/shard-$SHARD.json"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shard-*.json

  # Make this job the required one: only it knows which lines ran, and it fails if a shard is missing.
  review:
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
      - name: Join the shards, and annotate the changed lines
        run: mc review --merge shard-*.json --format github --traces traces
      - uses: actions/upload-artifact@v4
        if: ${{ failure() }}
        with:
          name: counterexamples
          path: traces
          if-no-files-found: ignore
