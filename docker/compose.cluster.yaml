# Two nodes on PostgreSQL behind nginx:
#   POSTGRES_PASSWORD=… docker compose --file docker/compose.cluster.yaml up
# Add `--scale worker=N` for nodes that only run jobs.
# Behind another proxy, set TLS_TERMINATOR to its address as nginx sees it, or all users are one client.
name: tilewright-cluster

x-node: &node
  build: { context: .., dockerfile: docker/Dockerfile }
  environment:
    TILEWRIGHT_DATABASE: postgres://tilewright@postgres/tilewright
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?choose a password for the database}
    TILEWRIGHT_TRUSTED_PROXY: 172.28.48.10${TLS_TERMINATOR:+,${TLS_TERMINATOR}}
    # Passed on if it is set. Without it, jobs and uploads are refused.
    TILEWRIGHT_API_KEY:
  depends_on:
    postgres: { condition: service_healthy }
  read_only: true
  cap_drop: [ALL]
  # Jobs get 30 s to save.
  stop_grace_period: 35s
  restart: unless-stopped

services:
  node1:
    <<: *node
    networks: { default: { ipv4_address: 172.28.48.11 } }

  node2:
    <<: *node
    networks: { default: { ipv4_address: 172.28.48.12 } }

  worker:
    <<: *node
    command: [worker]
    healthcheck: { disable: true }
    deploy: { replicas: 0 }

  nginx:
    image: nginx:stable-alpine
    entrypoint: [nginx, -e, stderr, -p, /tmp, -c, /etc/tilewright/nginx.conf]
    user: nginx
    volumes: [./nginx:/etc/tilewright:ro]
    ports: ["2048:2048"]
    networks: { default: { ipv4_address: 172.28.48.10 } }
    depends_on: [node1, node2]
    restart: unless-stopped

  postgres:
    image: postgres:15-alpine
    environment:
      POSTGRES_USER: tilewright
      POSTGRES_PASSWORD: *password
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tilewright]
      interval: 2s
      retries: 30
    restart: unless-stopped

networks:
  default:
    ipam:
      config: [{ subnet: 172.28.48.0/24, ip_range: 172.28.48.128/25 }]

volumes:
  database:
