name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: Let bubblewrap make user namespaces on this throwaway machine
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
      - name: Lint the workflows
        run: go run github.com/rhysd/actionlint/cmd/actionlint@v1.7.7 .github/workflows/*.yml examples/course-ci/*.yml

  # What a student does: `check`, without confinement.
  unconfined:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    env:
      FAIRMARK_SANDBOX: none
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: "25" }
      - run: cargo test --locked --lib --test marks --test java_recursion

  binaries:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [linux, unconfined]
    strategy:
      matrix:
        # The oldest Linux, so that its binary also runs on Gradescope.
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: cargo build --locked --release
      - uses: actions/upload-artifact@v4
        with:
          name: fairmark-${{ runner.os }}-${{ runner.arch }}
          if-no-files-found: error
          path: |
            target/release/fairmark
            target/release/fairmark.exe
            LICENSE-*
