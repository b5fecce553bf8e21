name: zole

x-zole: &zole
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    ZOLE_REDIS_URL: redis://redis:6379/0
    ZOLE_DATA_DIR: /data
  # One volume for all: they must sign and check events with the same keys.
  volumes: ["zole-data:/data"]
  depends_on:
    redis:
      condition: service_healthy

x-background: &background
  <<: *zole
  # The image's check asks the API, which these containers don't run.
  healthcheck:
    disable: true
  # The API's container goes first, so that it alone sets up a new volume.
  depends_on:
    api:
      condition: service_healthy

services:
  api:
    <<: *zole
    command: [zole, api, --host, 0.0.0.0, --port, "8000"]
    ports: ["127.0.0.1:8000:8000"]

  clock:
    <<: *background
    command: [zole, clock]

  timeouts:
    <<: *background
    command: [zole, worker, --queue, timeouts]

  bots:
    <<: *background
    command: [zole, worker, --queue, bots, --queue, results]

  search:
    <<: *background
    command: [zole, worker, --queue, search, --queue, reviews]

  webhooks:
    <<: *background
    command: [zole, worker, --queue, webhooks]

  redis:
    image: redis:7.4-alpine
    restart: unless-stopped
    stop_grace_period: 30s
    command:
      - redis-server
      - --appendonly
      - "yes"
      - --appendfsync
      - always
      - --maxmemory-policy
      - noeviction
      - --hash-max-listpack-entries
      - "1024"
      - --save
      - ""
    volumes: ["redis-data:/data"]
    healthcheck:
      # redis-cli succeeds even when the answer is LOADING.
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 2s
      timeout: 2s
      start_period: 5m

volumes:
  zole-data:
  redis-data:
