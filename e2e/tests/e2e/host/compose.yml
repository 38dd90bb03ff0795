# The shape of JunimoServer's deployment, with what matters to Compose: a wait for health, a service
# that could be built, one that exits at once, named volumes and a bind.
services:
  server:
    image: sdvd/server:${IMAGE_VERSION:-latest}
    container_name: sdvd-server
    tty: true
    restart: unless-stopped
    ports: ["${API_PORT:-8080}:8080", "24642:24642/udp"]
    volumes:
      - game-data:/data/game
      - saves:/config/xdg/config/StardewValley
      - ./settings:/data/settings
    environment:
      API_KEY: ${API_KEY}
      API_PORT: ${API_PORT:-8080}
      VNC_PASSWORD: made-up-vnc
      SETTINGS_PATH: /data/settings/server-settings.json
      STEAM_AUTH_URL: http://steam-auth:3001
    depends_on:
      steam-auth: { condition: service_healthy }
  steam-auth:
    build: .
    image: sdvd/steam-service:${IMAGE_VERSION:-latest}
    container_name: sdvd-steam-auth
    tty: true
    volumes: ["game-data:/data/game", "steam-session:/data/steam-session"]
    environment: { STEAM_USERNAME: grower, STEAM_PASSWORD: made-up-password }
  discord-bot:
    image: sdvd/discord-bot:${IMAGE_VERSION:-latest}
    restart: on-failure
    depends_on: [server]
volumes: { game-data: {}, saves: {}, steam-session: {} }
