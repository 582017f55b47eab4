# The suites that a hosted runner can carry. Those that need the outside data or a real node skip, and say so;
# .ci/run requires them too.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
    env:
      KEELSON_TEST_REQUIRE: kube-apiserver-oldest,helm3,helm4,kustomize,crane,shellcheck,actionlint,promtool,nginx
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the upgrade test takes the released commit from the history
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          path: ~/.cache/keelson/tools
          key: tools-${{ runner.os }}-${{ hashFiles('src/tools/catalog.ts') }}
      - name: Install promtool and nginx, without starting their servers
        run: |
          sudo systemctl mask prometheus nginx
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends prometheus nginx libnginx-mod-http-lua
      - run: npm test
      - run: npm run check
      - run: npm run test:e2e
