# What the three images share: Debian's sh and sed, curl, and noVNC's files.
ARG BASE=debian:stable-slim

# Only the page is needed, and installing the package would bring Node.js and Python.
FROM $BASE AS novnc
WORKDIR /unpacked
RUN if [ -d /usr/share/novnc ]; then cp -r --parents /usr/share/novnc . ; else \
    apt-get update && apt-get download novnc && dpkg-deb -x novnc_*.deb . && \
    cp usr/share/doc/novnc/copyright usr/share/novnc; fi

FROM $BASE
RUN command -v curl || { apt-get update && apt-get install -y --no-install-recommends curl && rm -rf /var/lib/apt/lists/*; }
COPY --from=novnc /unpacked/usr/share/novnc /usr/share/novnc
