# Settings go in .env beside this file. docs/going-live.md says which.
name: travelagent

x-app: &app
  build: .
  env_file: .env
  environment:
    DATABASE_URL: postgres://travelagent:${POSTGRES_PASSWORD:?Set it in .env}@postgres/travelagent
    REDIS_URL: redis://redis/0
    LOG_LEVEL: ${LOG_LEVEL:-INFO}
    TRUSTED_PROXIES: ${TRUSTED_PROXIES:-1}
    # A proxy on this host reaches the published port from the gateway of Compose's network.
    PROXY_ADDRESSES: ${PROXY_ADDRESSES:-gateway}
  volumes:
    - data:/data
  read_only: true
  tmpfs:
    - /tmp
  cap_drop:
    - ALL
  init: true
  restart: unless-stopped
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_started

x-worker: &worker
  <<: *app
  # Longer than SUPPLIER_TIMEOUT, so that a call in flight is finished and recorded.
  stop_grace_period: 3m

services:
  web:
    <<: *app
    ports:
      # For a proxy on this host, which ends TLS.
      - 127.0.0.1:8000:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen("http://127.0.0.1:8000/readyz")
      interval: 15s
      start_period: 30s

  conversation:
    <<: *worker
    command: celery --app travelagent.celery --quiet worker --queues conversation

  saga:
    <<: *worker
    command: celery --app travelagent.celery --quiet worker --queues saga

  beat:
    <<: *app
    command: celery --app travelagent.celery --quiet beat

  # Also for other commands: docker compose run --rm migrate travelagent …
  migrate:
    <<: *app
    command: travelagent migrate --no-input
    restart: "no"
    volumes:
      - data:/data
      - backups:/backups
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_started

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: travelagent
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    restart: unless-stopped
    healthcheck:
      # By TCP, since the server that first makes the database listens on a socket alone.
      test: pg_isready --host 127.0.0.1 --username travelagent
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    # It holds nothing that has to outlive it.
    command: [redis-server, --save, ""]
    restart: unless-stopped

volumes:
  backups:
  data:
  postgres:
