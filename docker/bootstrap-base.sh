#!/usr/bin/env bash
# Makes a base image without a registry: this machine's own release, from the mirror that its apt uses.
# Usage: docker/bootstrap-base.sh IMAGE PACKAGE[,PACKAGE...] [PAGE]
# Of the package PAGE, the image gets only /usr/share/PAGE and the licence.
set -euo pipefail
image=$1 packages=$2 page=${3:-}
PATH=$PATH:/usr/sbin

if ! command -v debootstrap >/dev/null; then
    echo "error: without a base image to pull, debootstrap is needed: apt-get install debootstrap" >&2
    exit 1
fi
as_root=(env)
[ "$(id -u)" = 0 ] || as_root=(sudo --preserve-env=http_proxy --preserve-env=https_proxy)

# shellcheck source=/dev/null
release=$(. /etc/os-release && echo "$VERSION_CODENAME")
find_mirror() {
    # shellcheck disable=SC2016 # apt expands these itself
    apt-get indextargets --format '$(ORIGIN) $(REPO_URI)' "Release: $release" 'Component: main' |
        awk '!found && $1 ~ /^(Debian|Ubuntu)$/ { print $2; found = 1 }'
}
[ -n "$(find_mirror)" ] || "${as_root[@]}" apt-get update -qq
mirror=$(find_mirror)
if [ -z "$mirror" ]; then
    echo "error: apt knows no Debian or Ubuntu mirror for $release" >&2
    exit 1
fi

work=$(mktemp -d)
trap '"${as_root[@]}" rm -rf --one-file-system "$work"' EXIT

echo "Making $image with debootstrap, once." >&2
"${as_root[@]}" debootstrap --variant=minbase --include="$packages" "$release" "$work/root" "$mirror" >"$work/log" ||
    { tail "$work/log" >&2 && exit 1; }

if [ -n "$page" ]; then
    (cd "$work" && apt-get download -qq "$page" 2>>log && dpkg-deb -x "$page"_*.deb page) || { tail "$work/log" >&2 && exit 1; }
    cp "$work/page/usr/share/doc/$page/copyright" "$work/page/usr/share/$page"
    "${as_root[@]}" cp -r "$work/page/usr/share/$page" "$work/root/usr/share"
fi

# The first row would tell of this machine and its mirror. The second is what a slim image lacks.
left_out=(
    'etc/apt/sources.list' 'etc/hostname' 'etc/resolv.conf' 'var/lib/apt/lists/*' 'var/log/*'
    'var/cache/apt/*' 'usr/share/doc/*' 'usr/share/info/*' 'usr/share/locale/*' 'usr/share/man/*'
)
"${as_root[@]}" tar -C "$work/root" "${left_out[@]/#/--exclude=./}" -c . | docker import - "$image" >/dev/null
