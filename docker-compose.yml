# PostgreSQL, the API and a worker. Copy .env.example to .env, fill it in, then:
#   docker compose up -d --build
# "--profile tls" after "compose" adds Caddy. See docs/deploying.md.
name: prosa

x-prosa: &prosa
  build:
    context: .
    dockerfile: deploy/Dockerfile
  # Every setting in it reaches both processes.
  env_file: .env
  environment:
    DATABASE_URL: postgres://prosa@postgres/prosa?sslmode=disable
    # Apart from the URL, so that it needs no escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env; see .env.example}
    PROSA_SECRET_KEY: ${PROSA_SECRET_KEY:?set it in .env; see .env.example}
    PROSA_OPERATOR_TOKEN: ${PROSA_OPERATOR_TOKEN:?set it in .env; see .env.example}
    PROSA_PUBLIC_URL: ${PROSA_PUBLIC_URL:-http://localhost:8080}
  depends_on:
    postgres:
      condition: service_healthy
  restart: unless-stopped
  stop_grace_period: 1m
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  api:
    <<: *prosa
    command: [api]
    ports:
      # Meta calls only https, so a reverse proxy or a tunnel goes in front.
      - 127.0.0.1:8080:8080

  worker:
    <<: *prosa
    command: [worker]

  caddy:
    profiles: [tls]
    image: caddy:2
    environment:
      PROSA_PUBLIC_URL: ${PROSA_PUBLIC_URL:-}
      PROSA_UPSTREAM: api:8080
    ports: ["80:80", "443:443"]
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - caddy:/data
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: prosa
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env; see .env.example}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the image's set-up server answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=prosa]
      interval: 2s
      start_period: 1m
    shm_size: 256mb
    restart: unless-stopped

volumes:
  caddy:
  postgres:
