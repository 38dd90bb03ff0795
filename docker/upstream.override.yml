# Swaps the fakes into JunimoServer's own compose file. In its folder, with Compose 2.24.4 or later:
#   docker compose -p fake-junimo-upstream -f docker-compose.yml -f PATH/TO/docker/upstream.override.yml up --wait
# No name here is one of the real deployment's, so its containers and volumes are left alone.
name: ${FAKE_PROJECT:-fake-junimo-upstream}

# Under the real deployment's project name, which -p or a .env can give, Compose would replace its containers.
# Of two mounts on one path the later wins. So under any name but ours the first one stays, and since its volume
# does not exist, Compose stops before it touches a container.
# A guard that makes the file invalid would be worse: `down --volumes` then ignores the file, goes by the
# project's name alone, and deletes the real saves.
x-refusal: &refusal wrong-project:/own/project/${FAKE_PROJECT:-fake-junimo-upstream}
x-permit: &permit
  type: tmpfs
  target: /own/project/${COMPOSE_PROJECT_NAME}

x-fake: &fake
  # No registry holds our images, so one of that name would be a stranger's.
  pull_policy: never
  labels:
    fake-junimo: "true"
  healthcheck:
    interval: 500ms
    retries: 60

services:
  # Each entrypoint marks the volumes under /own as a fake's, as in compose.yml.
  steam-auth:
    <<: *fake
    image: fake-junimo/steam-service:${FAKE_TAG:-latest}
    build: !reset null
    container_name: !reset null
    ports: !reset []
    entrypoint:
      - sh
      - -c
      - touch /own/steam-session/.fake-junimo /own/game/.fake-junimo && exec fake-steam "$$@"
      - fake-steam
    command: [serve]
    volumes: !override
      - fake-steam-session:/data/steam-session
      - fake-steam-session:/own/steam-session
      - fake-game:/data/game
      - fake-game:/own/game
      - *refusal
      - *permit
    environment:
      STEAM_USERNAME: junimo_host
      STEAM_PASSWORD: made-up-steam-password
      STEAM_REFRESH_TOKEN: ""
      STEAM_ACCOUNTS: ""

  server:
    <<: *fake
    image: fake-junimo/server:${FAKE_TAG:-latest}
    build: !reset null
    container_name: !reset null
    cap_add: !reset []
    entrypoint:
      - sh
      - -c
      - touch /own/saves/.fake-junimo /own/settings/.fake-junimo && exec /init
    ports: !override
      - 127.0.0.1:${VNC_PORT:-5800}:5800
      - 127.0.0.1:${FAKE_API_PORT:-${API_PORT:-8080}}:8080
      - 127.0.0.1:${GAME_PORT:-24642}:24642/udp
      - 127.0.0.1:${QUERY_PORT:-27015}:27015/udp
      # The fakes' own: the link for fake-client, and the control API.
      - 127.0.0.1:${GAME_PORT:-24642}:24642
      - 127.0.0.1:${FAKE_CONTROL_PORT:-9999}:9999
    volumes: !override
      - fake-game:/data/game
      - fake-saves:/config/xdg/config/StardewValley
      - fake-saves:/own/saves
      - fake-settings:/data/settings
      - fake-settings:/own/settings
      - *refusal
      - *permit
    environment:
      # Nothing is reachable from another machine, so a checkout without a .env may start too.
      ALLOW_INSECURE_SETUP: ${ALLOW_INSECURE_SETUP:-true}
      FAKE_PEERS: steam=steam-auth:9999
      FAKE_BUILD:
      FAKE_FARM:
      FAKE_DATE:
      FAKE_SEED:
      FAKE_SWITCHES:

  discord-bot: !reset null

volumes: !override
  fake-game: &ours
    labels:
      fake-junimo: "true"
  fake-saves: *ours
  fake-settings: *ours
  fake-steam-session: *ours
  wrong-project:
    external: true
    name: the-fakes-start-only-with_-p_${FAKE_PROJECT:-fake-junimo-upstream}
