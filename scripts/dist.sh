#!/usr/bin/env bash
# Builds target/dist/fake-junimo-<version>-<target>.tar.gz for this machine, with its checksum beside it.
set -euo pipefail
shopt -s nullglob
cd "$(dirname "$0")/.."

programs=(fakectl smoke fake-server fake-steam fake-client)
built=${CARGO_TARGET_DIR:-target}/release
cargo build --release --locked "${programs[@]/#/--bin=}"

name=fake-junimo-$("$built/fakectl" --version | cut -d' ' -f2)-$(rustc --print host-tuple)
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
tar -C "$stage" --owner=0 --group=0 --numeric-owner -czf "target/dist/$name.tar.gz" "$name"
(cd target/dist && sha256sum "$name.tar.gz" >"$name.tar.gz.sha256")
echo "target/dist/$name.tar.gz"
