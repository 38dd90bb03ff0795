name: release
on:
  push:
    tags: ["v*"]
  # Builds and tries the archives and packages, and publishes nothing.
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
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: |
          python3 -m venv "$RUNNER_TEMP/tools"
          "$RUNNER_TEMP/tools/bin/pip" install maturin==1.17.3
          echo "$RUNNER_TEMP/tools/bin" >>"$GITHUB_PATH"
      - if: runner.os == 'Linux'
        run: |
          pip install cargo-zigbuild==0.24.1 ziglang==0.17.1
          scripts/dist.sh --glibc 2.17
      - if: runner.os == 'macOS'
        run: scripts/dist.sh
      - name: The tag names the version
        if: github.event_name == 'push'
        run: ls target/dist/"fake-junimo-${GITHUB_REF_NAME#v}"-*.tar.gz
      - name: Each package starts a stack
        run: | # zizmor: ignore[adhoc-packages] These are the files that were just built.
          mkdir "$RUNNER_TEMP/try" && cd "$RUNNER_TEMP/try"
          pip install --no-index "$GITHUB_WORKSPACE"/target/dist/*.whl
          python -c 'import fake_junimo; fake_junimo.start().join("Alice")'
          npm install --offline --ignore-scripts "$GITHUB_WORKSPACE"/target/dist/*.tgz
          node -e 'require("fake-junimo").start().then((stack) => stack.join("Alice"))'
      - name: One runner is enough for the npm package that has no programs
        if: matrix.runner != 'ubuntu-24.04'
        run: rm target/dist/fake-junimo-[0-9]*.tgz
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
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
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          path: dist
          merge-multiple: true
      - name: The installer, and the sums that it reads
        run: |
          (cd dist && cat ./*.sha256 && sha256sum -- *.whl *.tgz) >dist/SHA256SUMS
          release=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME
          sed "s|^release=''|release='$release'|" scripts/install.sh >dist/install.sh
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
  pypi:
    if: vars.PUBLISH_PYPI == 'true'
    needs: publish
    runs-on: ubuntu-latest
    timeout-minutes: 10
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          path: all
          merge-multiple: true
      - run: mkdir dist && mv all/*.whl dist
      - uses: pypa/gh-action-pypi-publish@cef221092ed1bacb1cc03d23a2d87d1d172e277b # v1.14.0
  npm:
    if: vars.PUBLISH_NPM == 'true'
    needs: publish
    runs-on: ubuntu-latest
    timeout-minutes: 10
    environment: npm
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          merge-multiple: true
      # Its npm is new enough for trusted publishing.
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 24
          package-manager-cache: false
      - name: The programs first, so that no install lacks them
        run: |
          tag=latest
          [[ $GITHUB_REF_NAME != *-* ]] || tag=next
          for package in ./fake-junimo-{darwin,linux}-*.tgz ./fake-junimo-[0-9]*.tgz; do
            npm publish "$package" --provenance --access public --tag "$tag"
          done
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
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: |
          image=ghcr.io/${GITHUB_REPOSITORY,,}/smoke:${GITHUB_REF_NAME#v}-$(uname -m)
          docker build -t "$image" -f docker/smoke.Dockerfile .
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          docker push "$image"
        env:
          TOKEN: ${{ github.token }}
  image-index:
    needs: image
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      packages: write
    steps:
      - run: |
          name=ghcr.io/${GITHUB_REPOSITORY,,}/smoke
          image=$name:${GITHUB_REF_NAME#v}
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          docker buildx imagetools create -t "$image" -t "$name:latest" "$image-x86_64" "$image-aarch64"
        env:
          TOKEN: ${{ github.token }}
