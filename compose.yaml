# First `docker compose run --rm pbem setup`, and then `docker compose up --detach`.
name: pbem

services:
  pbem:
    build: .
    restart: unless-stopped
    stop_grace_period: 90s  # It finishes the requests and the mail in hand.
    environment:
      PBEM_TRUSTED_PROXY: 172.29.88.2  # Caddy, below.
      IN_PBEM_COMPOSE: "true"  # So that `setup` points Caddy at this service.
    volumes:
      - data:/data

  caddy:
    image: caddy:2
    command: caddy run --config /pbem/Caddyfile
    restart: unless-stopped
    depends_on:
      - pbem
    ports:
      - 80:80
      - 443:443
      - 443:443/udp
    networks:
      default:
        ipv4_address: 172.29.88.2
    volumes:
      - data:/pbem:ro
      - certificates:/data

networks:
  default:
    ipam:
      config:
        - subnet: 172.29.88.0/24
          ip_range: 172.29.88.128/25  # Nobody else may get Caddy's address.

volumes:
  data:
  certificates:
