# All three fakes, on loopback: docker compose -f docker/compose.yml up --wait
# A variable without a value is passed on from your shell.

x-fake: &fake
  # No registry holds our images, so one of that name would be a stranger's.
  pull_policy: never
  tty: true
  stdin_open: true
  restart: unless-stopped
  labels:
    fake-junimo: "true"
  healthcheck:
    interval: 1s
    retries: 30

services:
  # Each entrypoint marks the volumes under /own as a fake's. A real volume that somebody mounts
  # in place of one of them is not under /own, and so stays as it is.
  steam-auth:
    <<: *fake
    image: fake-junimo/steam-service:${FAKE_TAG:-latest}
    entrypoint:
      - sh
      - -c
      - touch /own/steam-session/.fake-junimo /own/game/.fake-junimo && exec fake-steam "$$@"
      - fake-steam
    command: [serve]
    ports:
      - 127.0.0.1:${FAKE_STEAM_PORT:-3001}:3001
    volumes:
      - fake-steam-session:/data/steam-session
      - fake-steam-session:/own/steam-session
      - fake-game:/data/game
      - fake-game:/own/game
    environment:
      STEAM_USERNAME: junimo_host
      STEAM_PASSWORD: made-up-steam-password
      SDVD_ENV:
      FAKE_BUILD:
      FAKE_CLOCK:
      FAKE_SEED:

  server:
    <<: *fake
    image: fake-junimo/server:${FAKE_TAG:-latest}
    entrypoint:
      - sh
      - -c
      - |
        touch /own/saves/.fake-junimo /own/settings/.fake-junimo || exit
        settings=/own/settings/server-settings.json
        [ -e $$settings ] || echo '{ "Server": { "AllowIpConnections": true } }' >$$settings
        exec /init
    ports:
      - 127.0.0.1:${FAKE_API_PORT:-8080}:8080
      - 127.0.0.1:${FAKE_GAME_PORT:-24642}:24642
      - 127.0.0.1:${FAKE_GAME_PORT:-24642}:24642/udp
      - 127.0.0.1:${FAKE_VNC_PORT:-5800}:5800
      - 127.0.0.1:${FAKE_CONTROL_PORT:-9999}:9999
    volumes:
      - fake-game:/data/game
      - fake-saves:/config/xdg/config/StardewValley
      - fake-saves:/own/saves
      - fake-settings:/data/settings
      - fake-settings:/own/settings
    environment:
      ALLOW_INSECURE_SETUP: "true"
      SETTINGS_PATH: /data/settings/server-settings.json
      STEAM_AUTH_URL: http://steam-auth:3001
      FAKE_PEERS: steam=steam-auth:9999,client=test-client:9999
      API_KEY:
      SERVER_FPS:
      SERVER_PASSWORD:
      VNC_PASSWORD:
      SDVD_ENV:
      FAKE_BUILD:
      FAKE_CLOCK:
      FAKE_FARM:
      FAKE_DATE:
      FAKE_SEED:
      FAKE_SWITCHES:
    depends_on:
      steam-auth:
        condition: service_healthy

  test-client:
    <<: *fake
    image: fake-junimo/test-client:${FAKE_TAG:-latest}
    ports:
      - 127.0.0.1:${FAKE_CLIENT_PORT:-5123}:5123
      - 127.0.0.1:${FAKE_CLIENT_VNC_PORT:-5801}:5800
    volumes:
      - fake-game:/data/game
    environment:
      STEAM_AUTH_URL: http://steam-auth:3001
      SDVD_TEST_STEAM_ACCOUNT_INDEX: "1"
      CLIENT_FPS:
      VNC_PASSWORD:
      SDVD_ENV:
      FAKE_BUILD:
      FAKE_CLOCK:
      FAKE_SEED:

volumes:
  fake-game: &ours
    labels:
      fake-junimo: "true"
  fake-saves: *ours
  fake-settings: *ours
  fake-steam-session: *ours
