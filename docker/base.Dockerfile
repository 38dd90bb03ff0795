# What the three images share: Debian's sh and sed, and curl.
ARG BASE=debian:stable-slim
FROM $BASE
RUN command -v curl || { apt-get update && apt-get install -y --no-install-recommends curl && rm -rf /var/lib/apt/lists/*; }
