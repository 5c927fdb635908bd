# PostgreSQL, the API and a worker. Copy .env.example to .env, fill it in, then:
#   docker compose up -d --build
name: prosa

x-prosa: &prosa
  build:
    context: .
    dockerfile: deploy/Dockerfile
  environment:
    DATABASE_URL: postgres://prosa@postgres/prosa?sslmode=disable
    # Apart from the URL, so that it needs no escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env; see .env.example}
    PROSA_SECRET_KEY: ${PROSA_SECRET_KEY:?set it in .env; see .env.example}
    PROSA_OPERATOR_TOKEN: ${PROSA_OPERATOR_TOKEN:?set it in .env; see .env.example}
    PROSA_PUBLIC_URL: ${PROSA_PUBLIC_URL:-http://localhost:8080}
    PROSA_GRAPH_URL: ${PROSA_GRAPH_URL:-https://graph.facebook.com}
    PROSA_EGRESS_ALLOW: ${PROSA_EGRESS_ALLOW:-}
    PROSA_SMTP_URL: ${PROSA_SMTP_URL:-}
    PROSA_MAIL_FROM: ${PROSA_MAIL_FROM:-}
    PROSA_S3_URL: ${PROSA_S3_URL:-}
    PROSA_S3_REGION: ${PROSA_S3_REGION:-}
    PROSA_S3_ACCESS_KEY: ${PROSA_S3_ACCESS_KEY:-}
    PROSA_S3_SECRET_KEY: ${PROSA_S3_SECRET_KEY:-}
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
  postgres:
