# Settings go in a file called .env, beside this one. See docs/hosting.md.
name: broadside

x-common: &common
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # which rotates, so that logs cannot fill the disk

services:
  broadside:
    <<: *common
    build: .
    init: true
    env_file: .env
    environment:
      BROADSIDE_DATA_DIR: /data
      # Its port is not published, so only Caddy can reach it.
      BROADSIDE_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
      DATABASE_URL: ${DATABASE_URL:-${POSTGRES_PASSWORD:+postgres://broadside:${POSTGRES_PASSWORD}@postgres/broadside}}
    volumes: ["data:/data"]
    stop_grace_period: 15s
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as it; it.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 30s
      timeout: 10s
      start_period: 10m # an upgrade backs up and migrates first
    depends_on:
      postgres:
        condition: service_healthy
        required: false

  caddy:
    <<: *common
    build: .
    command: ["caddy", "run", "--config", "/etc/caddy/Caddyfile"]
    environment:
      BROADSIDE_DOMAIN: ${BROADSIDE_DOMAIN:?Put BROADSIDE_DOMAIN=your.domain in a file called .env}
      BROADSIDE_ACME_URL:
      BROADSIDE_UPSTREAM: broadside:8000
    ports: ["80:80", "443:443", "443:443/udp"]
    sysctls:
      net.ipv4.ip_unprivileged_port_start: 0
    volumes: ["data:/data"]
    networks:
      default:
        aliases: ["${BROADSIDE_DOMAIN}"] # the site checks its own address, which a firewall may bar
    depends_on: [broadside]

  # Only with COMPOSE_PROFILES=postgres.
  postgres:
    <<: *common
    profiles: [postgres]
    image: postgres:17
    user: postgres
    environment:
      POSTGRES_USER: broadside
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=broadside"]
      interval: 10s

volumes:
  data:
  postgres:
