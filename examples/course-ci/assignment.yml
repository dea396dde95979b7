# Copy to .github/workflows/ in a course's repository. Set the repository variable FAIRMARK_GIT to
# the URL that you install fairmark from, and keep the packages that your languages need.
name: Assignment

on: [push, pull_request]

permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - name: Install the languages
        run: sudo apt-get update && sudo apt-get install -y --no-install-recommends bubblewrap default-jdk-headless racket
      - name: Install fairmark
        env:
          FAIRMARK_GIT: ${{ vars.FAIRMARK_GIT }}
        run: cargo install --locked --git "$FAIRMARK_GIT" fairmark
      - name: Expected values still match the reference
        run: fairmark bless --check
      - name: The cases still catch wrong answers
        run: fairmark audit
