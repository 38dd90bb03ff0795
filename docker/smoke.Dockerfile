# The image fake-junimo/smoke, from nothing but Docker and this repository:
#   docker build -t fake-junimo/smoke -f docker/smoke.Dockerfile .
# scripts/images.sh supplies its own base, and a context that holds the binary and no source.
ARG BUILDER=rust:1.95-slim-bookworm
ARG BASE=debian:stable-slim

FROM $BUILDER AS build
WORKDIR /source
COPY . .
RUN if [ -f Cargo.toml ]; then cargo build --release --locked -p smoke && cp target/release/smoke /; else cp smoke /; fi

FROM $BASE
RUN { command -v ssh && [ -s /etc/ssl/certs/ca-certificates.crt ]; } || \
    { apt-get update && apt-get install -y --no-install-recommends ca-certificates openssh-client && rm -rf /var/lib/apt/lists/*; }
COPY --from=build /smoke /usr/local/bin/
# Open to all, so that a new volume suits whatever user the container is given. smoke's own folder in it is private.
RUN mkdir -m 1777 /state && smoke --version
ENV SMOKE_IN_CONTAINER=true SMOKE_STATE_DIR=/state/smoke
VOLUME /state
WORKDIR /state
ENTRYPOINT ["smoke"]
CMD ["--help"]
