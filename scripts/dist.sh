#!/usr/bin/env bash
# Builds target/dist/fake-junimo-<version>-<target>.tar.gz for this machine, with its checksum beside it,
# and the wheel and the npm packages. scripts/pack.sh makes those alone, from binaries that are already built.
#
# Usage: scripts/dist.sh [--glibc VERSION]
#   --glibc  on Linux, link for this glibc and not the machine's own. Needs cargo-zigbuild, from PyPI.
set -euo pipefail
shopt -s nullglob
cd "$(dirname "$0")/.."

programs=(fakectl smoke fake-server fake-steam fake-client)
flags=(--release --locked "${programs[@]/#/--bin=}")
host=$(rustc --print host-tuple)
if [ $# = 0 ]; then
    built=${CARGO_TARGET_DIR:-target}/release
    cargo build "${flags[@]}"
elif [ $# = 2 ] && [ "$1" = --glibc ]; then
    built=${CARGO_TARGET_DIR:-target}/$host/release
    cargo zigbuild --target "$host.$2" "${flags[@]}"
    needed=$(objdump -T "${programs[@]/#/$built/}" | grep -o 'GLIBC_[0-9][0-9.]*' | sort -V | tail -n 1)
    printf '%s\n' "$needed" "GLIBC_$2" | sort -C -V || { echo "error: the binaries need $needed" >&2 && exit 1; }
else
    echo "usage: scripts/dist.sh [--glibc VERSION]" >&2 && exit 64
fi

name=fake-junimo-$("$built/fakectl" --version | cut -d' ' -f2)-$host
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
root=$stage/$name
share=$root/share
mkdir -p "$root/bin" "$share"/{man/man1,bash-completion/completions,zsh/site-functions,fish/vendor_completions.d,doc/fake-junimo}

cp "${programs[@]/#/$built/}" "$root/bin"
cp -R ./*.md LICENSE docs "$share/doc/fake-junimo"
for program in fakectl smoke; do
    "$built/$program" man "$share/man/man1"
    "$built/$program" completions bash >"$share/bash-completion/completions/$program"
    "$built/$program" completions zsh >"$share/zsh/site-functions/_$program"
    "$built/$program" completions fish >"$share/fish/vendor_completions.d/$program.fish"
done

# The main job must work away from the checkout.
# shellcheck disable=SC2016
(cd "$stage" && PATH=$root/bin:$PATH fakectl exec -- sh -c 'smoke run --target "$JUNIMO_API_URL"' >/dev/null)

mkdir -p target/dist
as_root=(--owner=0 --group=0) sum=(sha256sum)
[ "$(uname -s)" != Darwin ] || as_root=(--uid 0 --gid 0 --no-mac-metadata --no-xattrs) sum=(shasum -a 256)
tar -C "$stage" "${as_root[@]}" --numeric-owner -czf "target/dist/$name.tar.gz" "$name"
(cd target/dist && "${sum[@]}" "$name.tar.gz" >"$name.tar.gz.sha256")
echo "target/dist/$name.tar.gz"
scripts/pack.sh "$built" target/dist "$@"
