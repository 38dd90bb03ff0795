name: release
on:
  push:
    tags: ["v*"]
  # Builds and tries the archives, and publishes nothing.
  workflow_dispatch:
permissions:
  contents: read
jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - if: runner.os == 'Linux'
        run: |
          python3 -m venv "$RUNNER_TEMP/zig"
          "$RUNNER_TEMP/zig/bin/pip" install cargo-zigbuild==0.24.1 ziglang==0.17.1
          PATH=$RUNNER_TEMP/zig/bin:$PATH scripts/dist.sh --glibc 2.17
      - if: runner.os == 'macOS'
        run: scripts/dist.sh
      - name: The tag names the version
        if: github.event_name == 'push'
        run: ls target/dist/"fake-junimo-${GITHUB_REF_NAME#v}"-*.tar.gz
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: target/dist
  publish:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: The installer, and the sums that it reads
        run: |
          cat dist/*.sha256 >dist/SHA256SUMS
          release=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME
          sed "s|^release=''|release='$release'|" scripts/install.sh >dist/install.sh
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
  image:
    if: vars.PUBLISH_IMAGE == 'true'
    needs: publish
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v4
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - run: |
          image=ghcr.io/${GITHUB_REPOSITORY,,}/smoke:${GITHUB_REF_NAME#v}-$(uname -m)
          docker build -t "$image" -f docker/smoke.Dockerfile .
          docker push "$image"
  image-index:
    needs: image
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      packages: write
    steps:
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - run: |
          name=ghcr.io/${GITHUB_REPOSITORY,,}/smoke
          image=$name:${GITHUB_REF_NAME#v}
          docker buildx imagetools create -t "$image" -t "$name:latest" "$image-x86_64" "$image-aarch64"
