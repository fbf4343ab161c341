# nightwiki on PostgreSQL. It needs nightwiki.toml and .env in this folder: see docs/production.md.
name: nightwiki

x-nightwiki: &nightwiki
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    NIGHTWIKI_DATABASE_URL: postgresql://nightwiki@postgres/nightwiki
    # Apart from the URL, so that it needs no escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
  volumes:
    - home:/var/lib/nightwiki
    - type: bind
      source: ./nightwiki.toml
      target: /var/lib/nightwiki/nightwiki.toml
      read_only: true
      bind:
        create_host_path: false
  depends_on:
    postgres:
      condition: service_healthy

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: nightwiki
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=nightwiki]
      interval: 5s
      retries: 24

  # Schedules, sensors and the runs themselves.
  daemon:
    <<: *nightwiki
    command: [dagster-daemon, run, --workspace, dagster/workspace.yaml]
    healthcheck:
      test: [CMD, dagster-daemon, liveness-check]
      interval: 2m
      timeout: 1m
      start_period: 2m

  # Dagster's UI has no sign-in, so it is published on loopback only. See docs/security.md.
  ui:
    <<: *nightwiki
    command: [dagster-webserver, --workspace, dagster/workspace.yaml, --host, 0.0.0.0, --port, "3000"]
    ports:
      - 127.0.0.1:3000:3000

  # The web view and MCP. People sign in with a token; for others to reach it, see docs/web.md.
  web:
    <<: *nightwiki
    command: [nightwiki, serve, --host, 0.0.0.0, --port, "8400"]
    ports:
      - 127.0.0.1:8400:8400

volumes:
  home:
  postgres:
