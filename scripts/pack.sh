#!/usr/bin/env bash
# Packs a fakectl and a smoke that were built for this machine as a wheel and as npm packages. Needs npm.
#
# Usage: scripts/pack.sh BINARIES_DIR OUT_DIR [--glibc VERSION]
#   --glibc  the glibc that they were linked for; by default this machine's. Needs ziglang, from PyPI.
set -euo pipefail
[ $# = 2 ] || { [ $# = 4 ] && [ "$3" = --glibc ]; } ||
    { echo "usage: scripts/pack.sh BINARIES_DIR OUT_DIR [--glibc VERSION]" >&2 && exit 64; }
mkdir -p "$2"
binaries=$(cd "$1" && pwd) out=$(cd "$2" && pwd) glibc=${4:-}
cd "$(dirname "$0")/.."
# shellcheck source=scripts/venv.sh
. scripts/venv.sh
maturin=$(command -v maturin || { use_venv && command -v maturin; })

version=$("$binaries/fakectl" --version | cut -d' ' -f2)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

# Copies a package's source with the licence, and puts the version into its manifest.
stage_source() {
    cp -R "packages/$1" "$stage/$1"
    cp LICENSE "$stage/$1"
    sed "s/\"0\.0\.0\"/\"$version\"/" "packages/$1/$2" >"$stage/$1/$2"
    find "$stage/$1" -name __pycache__ -prune -exec rm -r {} +
}

stage_programs() {
    mkdir -p "$1"
    cp "$binaries"/{fakectl,smoke} "$1"
}

pack_wheel() {
    local flags=(--quiet --release --target-dir "$stage/target" --out "$stage/packed")
    stage_source python Cargo.toml
    stage_programs "$stage/python/data/scripts"
    # maturin would take the tag from its launcher alone.
    if [ -n "$glibc" ]; then
        flags+=(--zig --compatibility "manylinux_${glibc/./_}")
    elif [ "$(uname -s)" = Linux ]; then
        flags+=(--auditwheel skip --compatibility "$(getconf GNU_LIBC_VERSION | sed 's/glibc /manylinux_/; s/\./_/')")
    fi
    (cd "$stage/python" && "$maturin" build "${flags[@]}")
}

# npm installs only the optional dependency that suits the machine, so no install script is needed.
pack_npm() {
    local os cpu fields
    read -r os cpu < <(node -p 'process.platform + " " + process.arch')
    stage_source node package.json
    stage_programs "$stage/programs"
    cp LICENSE "$stage/programs"
    echo '{"license": "MIT", "preferUnplugged": true}' >"$stage/programs/package.json"
    fields=("name=@fake-junimo/$os-$cpu" "version=$version" "description=The programs of fake-junimo" "os[]=$os" "cpu[]=$cpu")
    [ "$os" != linux ] || fields+=("libc[]=glibc")
    (cd "$stage/programs" && npm pkg set "${fields[@]}")
    for package in node programs; do
        pushd "$stage/$package" >/dev/null
        # Provenance holds only for a package that names its repository.
        [ -z "${GITHUB_REPOSITORY:-}" ] || npm pkg set "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
        npm pack --silent --no-update-notifier --pack-destination "$stage/packed" >/dev/null
        popd >/dev/null
    done
}

mkdir "$stage/packed"
pack_wheel &
pack_npm
wait $!
# Installing every package of the folder must not meet an earlier version.
rm -f "$out"/fake_junimo-*.whl "$out"/fake-junimo-*.tgz
for package in "$stage"/packed/*; do
    mv "$package" "$out"
    echo "$2/${package##*/}"
done
