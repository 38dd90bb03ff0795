# Copy to .github/workflows/, and set the variable FAKE_JUNIMO_GIT to this repository's URL.
name: test
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: curl -fsSL "$FAKE_JUNIMO_GIT/releases/latest/download/install.sh" | sh
        shell: bash
        env:
          FAKE_JUNIMO_GIT: ${{ vars.FAKE_JUNIMO_GIT }}
      - run: fakectl exec --farm sample --all-builds -- go test -count=1 ./...
