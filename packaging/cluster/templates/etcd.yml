# One of the three members that hold Patroni's leader lock.
name: ${name}
data-dir: ${data_folder}
listen-client-urls: http://${client_address}
advertise-client-urls: http://${client_address}
listen-peer-urls: http://${peer_address}
initial-advertise-peer-urls: http://${peer_address}
initial-cluster: ${etcd_peers}
initial-cluster-token: shorty
# Patroni speaks JSON, which is off by default when the settings come from a file.
enable-grpc-gateway: true
# Patroni writes every few seconds, and needs no history.
auto-compaction-mode: periodic
auto-compaction-retention: 1h
logger: zap
log-level: warn
