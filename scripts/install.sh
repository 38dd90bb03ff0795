#!/bin/sh
# Installs the release archive that suits this machine, after checking its SHA-256 sum.
#
# Usage: install.sh [--prefix DIR] [--release URL]
#   --prefix   where bin and share go (default: ~/.local)
#   --release  the folder that holds the archives and SHA256SUMS (default: the release that this script came with)
set -eu

# The release workflow fills this in.
release=''

fail() {
    echo "error: $1" >&2
    exit "${2:-1}"
}

find_target() {
    case $(uname -m) in
    x86_64 | amd64) processor=x86_64 ;;
    aarch64 | arm64) processor=aarch64 ;;
    *) fail "there is no archive for the processor $(uname -m); build from source" ;;
    esac
    case $(uname -s) in
    Linux) target=$processor-unknown-linux-gnu ;;
    Darwin) target=$processor-apple-darwin ;;
    *) fail "there is no archive for $(uname -s); use WSL, or the image fake-junimo/smoke" ;;
    esac
}

download() {
    curl --fail --silent --show-error --location --proto-redir =https --connect-timeout 30 \
        --speed-limit 1 --speed-time 60 --output "$stage/$1" "${release%/}/$1" || fail "$1 could not be downloaded"
}

sum_of() {
    if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$1" | cut -d' ' -f1
}

# Gives $root, the unpacked archive.
fetch() {
    download SHA256SUMS
    line=$(tr -d '\r' <"$stage/SHA256SUMS" | grep -E "^[0-9a-f]{64} [ *]fake-junimo-[0-9A-Za-z.+-]+-$target\.tar\.gz$") ||
        fail "this release lists no archive for $target"
    [ "$(echo "$line" | wc -l)" -eq 1 ] || fail "this release lists several archives for $target"
    archive=${line##*[ *]}
    download "$archive"
    [ "$(sum_of "$stage/$archive")" = "${line%% *}" ] || fail "$archive does not match its SHA-256 sum; nothing was installed"
    tar -xzof "$stage/$archive" -C "$stage" || fail "$archive could not be unpacked; nothing was installed"
    root=$stage/${archive%.tar.gz}
    "$root/bin/smoke" --version >/dev/null ||
        fail "its programs do not run here (Linux needs glibc 2.17); nothing was installed"
}

# Every file is first copied beside its place, where a disk may fill. Only then is each renamed, which is all or nothing.
put_in_place() {
    (cd "$root" && find share bin -type f) >"$stage/files"
    while read -r file; do
        [ ! -d "$prefix/$file" ] || fail "$prefix/$file is a folder; nothing was installed"
        { mkdir -p "$prefix/${file%/*}" && cp "$root/$file" "$prefix/$file.new-$$"; } ||
            fail "$prefix/$file cannot be written; nothing was installed"
    done <"$stage/files"
    trap '' HUP INT TERM
    while read -r file; do mv -f "$prefix/$file.new-$$" "$prefix/$file"; done <"$stage/files"
}

clean_up() {
    if [ -f "$stage/files" ]; then
        while read -r file; do rm -f "$prefix/$file.new-$$" 2>/dev/null || true; done <"$stage/files"
    fi
    rm -rf "$stage"
}

main() {
    prefix=${HOME:+$HOME/.local}
    while [ $# -gt 0 ]; do
        case $1 in
        --prefix) prefix=${2:-} ;;
        --release) release=${2:-} ;;
        *) fail "unknown argument $1; usage: install.sh [--prefix DIR] [--release URL]" 64 ;;
        esac
        [ -n "${2:-}" ] || fail "$1 needs a value" 64
        shift 2
    done
    case $release in
    '') fail "this copy came with no release; name one with --release URL" 64 ;;
    https://*) ;;
    *) echo "$release" | grep -Eq '^http://(127\.0\.0\.1|localhost)(:[0-9]+)?(/|$)' || fail "--release needs https://" 64 ;;
    esac
    case $prefix in
    '') fail "HOME is not set; name a folder with --prefix DIR" 64 ;;
    /*) ;;
    *) prefix=$PWD/$prefix ;;
    esac
    command -v curl >/dev/null || fail "curl is needed"
    find_target

    # Not in /tmp, where a server may forbid running programs.
    { mkdir -p "$prefix" && stage=$(mktemp -d "$prefix/.fake-junimo.XXXXXX"); } || fail "$prefix cannot be written"
    trap clean_up EXIT
    trap 'exit 130' HUP INT TERM
    fetch
    put_in_place
    echo "Installed ${archive%.tar.gz} in $prefix."
    case :$PATH: in
    *:"$prefix/bin":*) ;;
    *) echo "Add $prefix/bin to your PATH." ;;
    esac
}

# In braces, so that a download that was cut short runs nothing.
{ main "$@"; }
