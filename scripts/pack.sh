#!/usr/bin/env bash
# Packs programs that were built for this machine.
#
# Usage: scripts/pack.sh BINARIES_DIR OUT_DIR [--glibc VERSION] [archive|wheel|npm]...    By default, the last two.
#   --glibc  the glibc that they were linked for; by default this machine's. Needs ziglang, from PyPI.
# The archive takes all five programs. The others take fakectl and smoke; the wheel needs Python, and npm needs npm.
# shellcheck disable=SC2317,SC2329 # The kinds are packed by name.
set -euo pipefail
usage() { echo "usage: scripts/pack.sh BINARIES_DIR OUT_DIR [--glibc VERSION] [archive|wheel|npm]..." >&2 && exit 64; }
[ $# -ge 2 ] || usage
binaries=$1 out=$2 glibc=''
shift 2
if [ "${1:-}" = --glibc ]; then
    glibc=${2:-}
    shift 2 || usage
fi
[ $# -gt 0 ] || set -- wheel npm
for kind in "$@"; do [[ $kind =~ ^(archive|wheel|npm)$ ]] || usage; done
mkdir -p "$out"
binaries=$(cd "$binaries" && pwd) out=$(cd "$out" && pwd)
cd "$(dirname "$0")/.."
# shellcheck source=scripts/venv.sh
. scripts/venv.sh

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

# The manual, with the files that it links to.
stage_manual() {
    mkdir -p "$1/crates/farm"
    cp -R ./*.md LICENSE docs examples "$1"
    cp crates/farm/sample.toml "$1/crates/farm"
    find "$1/examples" \( -name '.*' -o -name __pycache__ -o -name node_modules -o -name backups \) -prune -exec rm -r {} +
}

pack_archive() {
    local name root share program as_root=(--owner=0 --group=0) sum=(sha256sum)
    name=fake-junimo-$version-$(rustc --print host-tuple)
    root=$stage/$name share=$stage/$name/share
    stage_programs "$root/bin"
    cp "$binaries"/fake-{server,steam,client} "$root/bin"
    stage_manual "$share/doc/fake-junimo"
    mkdir -p "$share"/{man/man1,bash-completion/completions,zsh/site-functions,fish/vendor_completions.d}
    for program in fakectl smoke; do
        "$binaries/$program" man "$share/man/man1"
        "$binaries/$program" completions bash >"$share/bash-completion/completions/$program"
        "$binaries/$program" completions zsh >"$share/zsh/site-functions/_$program"
        "$binaries/$program" completions fish >"$share/fish/vendor_completions.d/$program.fish"
    done

    # The main job must work away from the checkout.
    # shellcheck disable=SC2016
    (cd "$stage" && PATH=$root/bin:$PATH FAKE_LOG=off fakectl exec -- sh -c 'smoke run --target "$JUNIMO_API_URL"' \
        >tried.txt 2>&1) || { cat "$stage/tried.txt" >&2 && exit 1; }

    [ "$(uname -s)" != Darwin ] || as_root=(--uid 0 --gid 0 --no-mac-metadata --no-xattrs) sum=(shasum -a 256)
    tar -C "$stage" "${as_root[@]}" --numeric-owner -czf "$stage/packed/$name.tar.gz" "$name"
    (cd "$stage/packed" && "${sum[@]}" "$name.tar.gz" >"$name.tar.gz.sha256")
    rm -f "$out"/fake-junimo-*.tar.gz{,.sha256}
}

pack_wheel() {
    local maturin flags=(--quiet --release --target-dir "$stage/target" --out "$stage/packed")
    maturin=$(command -v maturin || { use_venv && command -v maturin; })
    stage_source python Cargo.toml
    stage_programs "$stage/python/data/scripts"
    # maturin would take the tag from its launcher alone.
    if [ -n "$glibc" ]; then
        flags+=(--zig --compatibility "manylinux_${glibc/./_}")
    elif [ "$(uname -s)" = Linux ]; then
        flags+=(--auditwheel skip --compatibility "$(getconf GNU_LIBC_VERSION | sed 's/glibc /manylinux_/; s/\./_/')")
    fi
    (cd "$stage/python" && "$maturin" build "${flags[@]}")
    rm -f "$out"/fake_junimo-*.whl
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
    rm -f "$out"/fake-junimo-*.tgz
}

# Each kind ends by removing its earlier versions, which a pattern such as *.whl would otherwise install too.
mkdir "$stage/packed"
pids=() status=0
for kind in "$@"; do
    "pack_$kind" &
    pids+=($!)
done
for pid in "${pids[@]}"; do wait "$pid" || status=1; done
[ $status = 0 ] || exit 1
for package in "$stage"/packed/*; do
    mv "$package" "$out"
    echo "$out/${package##*/}"
done
