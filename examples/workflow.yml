# Copy to .github/workflows/, and set the variable FAKE_JUNIMO_GIT to this repository's URL.
name: test
on: [push, pull_request]
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --git "$FAKE_JUNIMO_GIT" fakectl
        env:
          FAKE_JUNIMO_GIT: ${{ vars.FAKE_JUNIMO_GIT }}
      - run: fakectl exec --farm sample --all-builds -- node --test
