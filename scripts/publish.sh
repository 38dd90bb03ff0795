#!/usr/bin/env bash
# Uploads the newest report and the history of a nightly folder to an S3 bucket, such as Cloudflare's R2.
# Usage: scripts/publish.sh NIGHTLY_DIR
# Needs S3_ENDPOINT, S3_BUCKET, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY; AWS_REGION is "auto" by default.
set -euo pipefail
cd "${1:?usage: scripts/publish.sh NIGHTLY_DIR}"

for name in S3_ENDPOINT S3_BUCKET AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY; do
    if [ -z "${!name:-}" ]; then
        echo "Publishing is skipped: $name is not set."
        exit 0
    fi
done

upload() {
    [ -f "$1" ] || return 0
    # The credentials go through a pipe, since a command line is visible to every user.
    printf 'user = "%s:%s"\n' "$AWS_ACCESS_KEY_ID" "$AWS_SECRET_ACCESS_KEY" |
        curl --config - --silent --show-error --fail --max-time 120 --aws-sigv4 "aws:amz:${AWS_REGION:-auto}:s3" \
            --header "Content-Type: $2" --header "x-amz-content-sha256: $(sha256sum <"$1" | cut -d' ' -f1)" \
            --upload-file "$1" "${S3_ENDPOINT%/}/$S3_BUCKET/$(basename "$1")"
    echo "published $(basename "$1")"
}

# Run folders start with their time, so the last one is the newest. Baselines and recordings stay private.
reports=(runs/*/report.html)
upload "${reports[-1]}" "text/html; charset=utf-8"
upload drift.svg image/svg+xml
upload history.jsonl "text/plain; charset=utf-8"
upload bench.txt "text/plain; charset=utf-8"
