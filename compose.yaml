# twospeed with RabbitMQ and PostgreSQL. Put ADMIN_KEYS and any other settings in .env, then: docker compose up
name: twospeed

services:
  twospeed:
    build: .
    # Reaps the processes that MCP servers leave behind.
    init: true
    restart: unless-stopped
    env_file:
      - path: .env
        required: false
    environment:
      HOST: 0.0.0.0
      PORT: 3000
      ADMIN_KEYS: ${ADMIN_KEYS:?a container is not on loopback, so it needs a key. Set ADMIN_KEYS in .env}
      DATABASE_URL: postgres://twospeed:${POSTGRES_PASSWORD:-twospeed}@postgres/twospeed
      RMQ_URL: amqp://guest:guest@rabbitmq
    ports:
      - 127.0.0.1:${PORT:-3000}:3000
    # For a model server on the host: OPENAI_BASE_URL=http://host.docker.internal:11434/v1
    extra_hosts:
      - host.docker.internal:host-gateway
    depends_on:
      postgres:
        condition: service_healthy
      # The server runs without its broker, and connects when it is up.
      rabbitmq:
        condition: service_started

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: twospeed
      # No port is published. A password of your own goes into a URL, so keep it to letters and digits.
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-twospeed}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: while it first sets itself up, it already answers on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=twospeed]
      interval: 2s
      retries: 30

  rabbitmq:
    image: rabbitmq:4
    restart: unless-stopped
    # It keeps its queues under its host name.
    hostname: rabbitmq
    # For VALAWAI components on this machine.
    ports:
      - 127.0.0.1:5672:5672
    volumes:
      - rabbitmq:/var/lib/rabbitmq

volumes:
  postgres:
  rabbitmq:
