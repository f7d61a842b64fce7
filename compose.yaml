# A cluster of two nodes on one machine. docs/howto/cluster.md says how to start it.

name: warpgarden

x-node: &node
  build: .
  environment:
    WARPGARDEN_DATABASE: postgresql://garden:${GARDEN_PASSWORD:?choose a password of letters and digits}@postgres/garden
    WARPGARDEN_NATS: nats://garden:${GARDEN_PASSWORD}@nats:4222
  depends_on:
    postgres: { condition: service_healthy }
    nats: { condition: service_started }
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as it; it.urlopen('http://127.0.0.1:7470/healthz')"]
    interval: 5s
    start_period: 30s
  restart: unless-stopped
  stop_grace_period: 30s

services:
  node-1:
    <<: *node
    volumes: [node-1:/world, ./packaging/cluster/compose-world.toml:/world/world.toml:ro]
  node-2:
    <<: *node
    volumes: [node-2:/world, ./packaging/cluster/compose-world.toml:/world/world.toml:ro]
  balancer:
    image: haproxy:3.2
    command: [haproxy, -f, /settings/haproxy.cfg, -f, /settings/compose-haproxy.cfg]
    volumes: [./packaging/cluster:/settings:ro]
    ports: ["${GARDEN_BIND:-127.0.0.1}:7470:7470"]
    networks:
      default: { ipv4_address: 172.30.74.2 }
    restart: unless-stopped
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: garden
      POSTGRES_PASSWORD: ${GARDEN_PASSWORD}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, garden]
      interval: 2s
      start_period: 30s
    volumes: [postgres:/var/lib/postgresql/data]
    restart: unless-stopped
  nats:
    image: nats:2.11
    command: [--user, garden, --pass, "${GARDEN_PASSWORD}"]
    restart: unless-stopped

networks:
  default:
    ipam:
      config: [{ subnet: 172.30.74.0/24, ip_range: 172.30.74.128/25 }]

volumes:
  node-1:
  node-2:
  postgres:
