# One node on SQLite: docker compose --file docker/compose.yaml up
name: tilewright

services:
  tilewright:
    build: { context: .., dockerfile: docker/Dockerfile }
    ports: ["2048:2048"]
    environment:
      # Passed on if it is set. Without it, jobs and uploads are refused.
      TILEWRIGHT_API_KEY:
    volumes: [data:/data]
    read_only: true
    cap_drop: [ALL]
    # Jobs get 30 s to save.
    stop_grace_period: 35s
    restart: unless-stopped

volumes:
  data:
