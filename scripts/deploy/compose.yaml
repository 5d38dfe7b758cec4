# Three nodes on one machine, at localhost:7480, 7481 and 7482, and a mirror at 7483.
# docs/deploy.md says how to make the secrets.
name: gdprank

x-node: &node
  build:
    context: ../..
    dockerfile: scripts/deploy/Dockerfile
  secrets: [key, token, read-token]
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  stop_grace_period: 30s # to finish requests and hand over

x-environment: &environment
  GDPRANK_CLUSTER: compose
  GDPRANK_GOSSIP: 0.0.0.0:7946
  GDPRANK_SEED: one:7946,two:7946,three:7946
  GDPRANK_KEY_FILE: /run/secrets/key
  GDPRANK_TOKEN_FILE: /run/secrets/token
  GDPRANK_READ_TOKEN_FILE: /run/secrets/read-token

# None waits for another: a new node is ready only once it has reached a second one.
services:
  one:
    <<: *node
    environment:
      <<: *environment
      GDPRANK_NAME: one
      GDPRANK_ADVERTISE: one:7946
    ports: ["127.0.0.1:7480:7480"]
    volumes: ["one:/data"]
  two:
    <<: *node
    environment:
      <<: *environment
      GDPRANK_NAME: two
      GDPRANK_ADVERTISE: two:7946
    ports: ["127.0.0.1:7481:7480"]
    volumes: ["two:/data"]
  three:
    <<: *node
    environment:
      <<: *environment
      GDPRANK_NAME: three
      GDPRANK_ADVERTISE: three:7946
    ports: ["127.0.0.1:7482:7480"]
    volumes: ["three:/data"]
  mirror:
    <<: *node
    secrets: [read-token]
    environment:
      GDPRANK_NAME: mirror
      GDPRANK_CLUSTER: compose
      GDPRANK_MIRROR: http://one:7480,http://two:7480
      GDPRANK_MIRROR_TOKEN_FILE: /run/secrets/read-token
      GDPRANK_READ_TOKEN_FILE: /run/secrets/read-token
    ports: ["127.0.0.1:7483:7480"]
    volumes: ["mirror:/data"]

volumes:
  one:
  two:
  three:
  mirror:

secrets:
  key:
    file: secrets/key
  token:
    file: secrets/token
  read-token:
    file: secrets/read-token
