#!/usr/bin/env bash
# Builds fake-junimo/server, fake-junimo/steam-service, fake-junimo/test-client and fake-junimo/smoke.
#
# Usage: scripts/images.sh [--binaries DIR] [--tag TAG] [--base IMAGE|debootstrap] [--only-bases]
#   --binaries  take fake-server, fake-steam, fake-client and smoke from DIR, and compile nothing
#   --tag       the images' tag (default: latest)
#   --base      what they stand on (default: $FAKE_BASE_IMAGE, or debian:stable-slim). If that cannot
#               be pulled, debootstrap makes a base from the mirror that apt uses on this machine.
#
# The bases are kept as fake-junimo/base and fake-junimo/smoke-base. Pass --base to have them made anew.
# --only-bases stops once they are there.
set -euo pipefail

fail() {
    echo "error: $1" >&2
    exit "${2:-1}"
}

root=$(cd "$(dirname "$0")/.." && pwd)
programs=(fake-server fake-steam fake-client smoke)
packages=("${programs[@]/#/--bin=}")
base=${FAKE_BASE_IMAGE:-debian:stable-slim} renew_base=false only_bases=false binaries='' tag=latest
while [ $# -gt 0 ]; do
    case $1 in
    --binaries) binaries=${2:-} ;;
    --tag) tag=${2:-} ;;
    --base) base=${2:-} renew_base=true ;;
    --only-bases) only_bases=true && shift && continue ;;
    -h | --help) exec sed -n '2,11s/^# \{0,1\}//p' "$0" ;;
    *) fail "unknown argument $1; see --help" 64 ;;
    esac
    [ -n "${2:-}" ] || fail "$1 needs a value" 64
    shift 2
done

docker version >/dev/null || fail "Docker does not answer"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

build() { docker build --quiet --force-rm "$@" >/dev/null; }
has_image() { docker image inspect "$1" >/dev/null 2>&1; }

make_base() {
    if [ "$base" != debootstrap ] && { has_image "$base" || docker pull --quiet "$base"; }; then
        build --tag fake-junimo/base --build-arg "BASE=$base" - <"$root/docker/base.Dockerfile"
    else
        "$root/docker/bootstrap-base.sh" fake-junimo/base curl novnc
    fi
}

# The image adds ssh and the CA roots by apt. A base from debootstrap names no mirror, and so must bring them.
make_smoke_base() {
    if docker run --rm fake-junimo/base sh -c 'grep -qrs . /etc/apt/sources.list*'; then
        docker tag fake-junimo/base fake-junimo/smoke-base
    else
        "$root/docker/bootstrap-base.sh" fake-junimo/smoke-base ca-certificates,openssh-client
    fi
}

# A binary from this machine runs on the base if the processor is the same and its glibc is no newer.
can_compile_here() {
    local ours theirs
    command -v cargo >/dev/null && ours=$(getconf GNU_LIBC_VERSION 2>/dev/null) || return 1
    theirs=$(docker run --rm fake-junimo/base sh -c 'uname -m; getconf GNU_LIBC_VERSION')
    [ "$(uname -m)" = "${theirs%%$'\n'*}" ] && printf '%s\n' "$ours" "${theirs#*$'\n'}" | sort -C -V
}

compile() {
    if can_compile_here; then
        (cd "$root" && cargo build --release --locked "${packages[@]}")
        binaries=${CARGO_TARGET_DIR:-$root/target}/release
    else
        binaries=$work/compiled
        mkdir "$binaries"
        docker run --rm --volume "$root:/source:ro" --workdir /source \
            --volume fake-junimo-build:/build --env CARGO_HOME=/build/cargo \
            "rust:$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$root/Cargo.toml")-slim-bookworm" sh -c \
            "cargo build --release --locked --target-dir /build/target ${packages[*]} >&2 &&
            tar -C /build/target/release -c ${programs[*]}" | tar -C "$binaries" -x
    fi
}

if $renew_base || ! has_image fake-junimo/base || ! docker run --rm fake-junimo/base test -d /usr/share/novnc; then
    make_base
fi
if $renew_base || ! has_image fake-junimo/smoke-base; then
    make_smoke_base
fi
! $only_bases || exit 0
[ -n "$binaries" ] || compile

mkdir "$work/context"
cp "$root"/docker/{Dockerfile,smoke.Dockerfile,attach-cli,dotnet} "$work/context"
for program in "${programs[@]}"; do
    [ -x "$binaries/$program" ] || fail "$binaries holds no $program"
    cp "$binaries/$program" "$work/context"
done
for image in test-client steam-service server; do
    build --target "$image" --tag "fake-junimo/$image:$tag" "$work/context"
    echo "fake-junimo/$image:$tag"
done
build --file "$work/context/smoke.Dockerfile" --tag "fake-junimo/smoke:$tag" \
    --build-arg BUILDER=fake-junimo/smoke-base --build-arg BASE=fake-junimo/smoke-base "$work/context"
echo "fake-junimo/smoke:$tag"
