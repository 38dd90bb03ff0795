#!/usr/bin/env bash
# Packs the binaries, and installs the packages, their peer and the tests of this folder in DIR.
# Usage: tools/bench/packages/install.sh BINARIES_DIR DIR
set -euo pipefail
here=$(dirname "$0")

"$here/../../../scripts/pack.sh" "$1" "$2/dist"
cp "$here"/*.{py,mjs} "$2"
cd "$2"
python3 -m venv --clear venv
venv/bin/pip install --quiet --disable-pip-version-check dist/*.whl pytest pytest-httpserver requests
# An empty pytest.ini and package.json keep both tools from looking in the folders above.
: >pytest.ini
echo '{}' >package.json
rm -rf node_modules
npm install --offline --silent --no-audit --no-fund --no-package-lock ./dist/*.tgz
