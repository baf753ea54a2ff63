# As Waggle Dance writes the file back: sorted keys, defaults spelled out, and empty lists. It leaves out nulls and empty maps,
# which are here, with anchors, as other programs write them.
federated-meta-stores:
- access-control-type: READ_ONLY
  closeable-iface: ''
  configuration-properties: &id001 {}
  database-name-mapping:
    sales: shop
  database-prefix: far_
  glue-config: null
  hive-metastore-filter-hook: null
  impersonation-enabled: false
  latency: 100
  mapped-databases:
  - sales
  - logs_.*
  mapped-tables:
  - database: sales
    mapped-tables:
    - order.*
  metastore-tunnel: null
  name: b
  read-only-glue-config: null
  read-only-remote-meta-store-uris: ''
  remote-meta-store-uris: ${b}
  writable-database-white-list: &id002 []
- name: c
  remoteMetaStoreUris: ${b}
  mappedDatabases: *id002
  mappedTables: null
  databaseNameMapping: *id001
primary-meta-store:
  access-control-type: READ_AND_WRITE_ON_DATABASE_WHITELIST
  configuration-properties: *id001
  database-prefix: ''
  name: a
  remote-meta-store-uris: ${a}
  writable-database-white-list:
  - main
