# scripts/images.sh supplies the base, and a context that holds the binaries.
# Commands, volumes and health checks are the real images'. No volume's path holds a .fake-junimo file.

FROM fake-junimo/base AS steam-service
COPY fake-steam dotnet /usr/local/bin/
ENV FAKE_CONTAINER=true FAKE_BIND=0.0.0.0 PORT=3001 SESSION_DIR=/data/steam-session GAME_DIR=/data/game
WORKDIR /app
EXPOSE 3001
HEALTHCHECK --interval=30s --timeout=3s --start-period=10s --retries=3 \
    CMD dotnet SteamService.dll healthcheck || exit 1
ENTRYPOINT ["dotnet", "SteamService.dll"]
CMD ["serve"]

FROM fake-junimo/base AS test-client
COPY fake-client /usr/local/bin/
# Running it shows at once whether the binaries suit the base.
RUN ln -s /usr/local/bin/fake-client /init && mkdir /config && /init --version
ENV FAKE_CONTAINER=true FAKE_BIND=0.0.0.0 JUNIMO_TEST_PORT=5123 WEB_LISTENING_PORT=5800
WORKDIR /data
VOLUME ["/data/game"]
EXPOSE 5123 5800
HEALTHCHECK --interval=2s --timeout=2s --start-period=60s --retries=60 \
    CMD curl -sf "http://localhost:${JUNIMO_TEST_PORT}/ping" || exit 1
CMD ["/init"]

FROM fake-junimo/base AS server
COPY fake-server attach-cli /usr/local/bin/
WORKDIR /data
RUN ln -s /usr/local/bin/fake-server /init && mkdir /config && { ALLOW_INSECURE_SETUP=true /init & } && \
    curl -fsS --noproxy '*' --retry 30 --retry-delay 1 --retry-connrefused -o openapi.json \
    http://127.0.0.1:8080/swagger/v1/swagger.json
ENV FAKE_CONTAINER=true FAKE_BIND=0.0.0.0 SDVD_GIT_SHA=b0c7598 SMAPI_VERSION=4.5.2 WEB_LISTENING_PORT=5800
VOLUME ["/data/game", "/config/xdg/config/StardewValley"]
EXPOSE 8080 5800
HEALTHCHECK --interval=2s --timeout=2s --start-period=120s --retries=15 \
    CMD [ "${API_ENABLED:-true}" = false ] || curl -fsS -m 2 -o /dev/null "http://127.0.0.1:${API_PORT:-8080}/health" || exit 1
CMD ["/init"]
