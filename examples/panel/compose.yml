# The deployment that the panel looks after. Under test, the fake host plays it, and no image is pulled.
name: junimoserver

services:
  server:
    image: sdvd/server:${IMAGE_VERSION:-latest}
    container_name: sdvd-server
    tty: true
    stdin_open: true
    ports: ["127.0.0.1:8080:8080", "24642:24642/udp"]
    volumes: ["game-data:/data/game", "saves:/config/xdg/config/StardewValley", "settings:/data/settings"]
    environment:
      STEAM_AUTH_URL: http://steam-auth:3001
      SETTINGS_PATH: /data/settings/server-settings.json
      API_KEY: ${API_KEY:-}
      VNC_PASSWORD: ${VNC_PASSWORD:-}
    depends_on: [steam-auth]

  steam-auth:
    image: sdvd/steam-service:${IMAGE_VERSION:-latest}
    container_name: sdvd-steam-auth
    volumes: ["game-data:/data/game", "steam-session:/data/steam-session"]
    environment: [STEAM_USERNAME, STEAM_PASSWORD]

volumes:
  game-data:
  saves:
  settings:
  steam-session:
