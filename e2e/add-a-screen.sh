#!/usr/bin/env bash
# Copies this machine's Xvfb and ffmpeg into a container, so that it has what JunimoServer's images
# record with. Installing them there would take minutes.
# Usage: e2e/add-a-screen.sh CONTAINER
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/opt/screen "$work"/usr/bin "$work"/usr/share/X11

for name in ffmpeg Xvfb xkbcomp; do
    program=$(command -v "$name")
    # The image keeps its own C library, and its other programs see none of these.
    for file in "$program" $(ldd "$program" | awk '$3 ~ /^\// && $1 !~ /^lib(c|m|mvec|resolv|dl|rt|pthread)\.so/ { print $3 }'); do
        ln -sf "$file" "$work/opt/screen"
    done
    printf '#!/bin/sh\nLD_LIBRARY_PATH=/opt/screen exec /opt/screen/%s "$@"\n' "$name" >"$work/usr/bin/$name"
    chmod +x "$work/usr/bin/$name"
done
ln -s /usr/share/X11/xkb "$work/usr/share/X11"
tar -C "$work" --dereference -c opt usr | docker cp - "$1:/"
