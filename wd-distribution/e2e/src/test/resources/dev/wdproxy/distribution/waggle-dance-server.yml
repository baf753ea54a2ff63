# Every key of Waggle Dance's server file that needs no other server, in a mixture of its spellings. Größe, 日本語.
port: ${THRIFT_PORT:48869}
endpoint.port: 18000
verbose: true
databaseResolution: prefixed
disconnect-connection-delay: 5
disconnect_time_unit: MINUTES
status-polling-delay: 10
status-polling-delay-time-unit: minutes
queryFunctionsAcrossAllMetastores: false
thrift-server-stop-timeout-val-in-seconds: 10
thrift-server-request-timeout: 20
thrift-server-request-timeout-unit: SECONDS
configuration-properties:
  hive.metastore.server.min.threads: 5
  hive.metastore.server.max.threads: 1000
  hive.metastore.client.socket.timeout: 1800s
  hive.metastore.sasl.enabled: false
yaml-storage:
  overwrite-config-on-shutdown: false
graphite:
prometheus:
  prefix: my-proxy
management.endpoints.web.exposure.include: health,info,prometheus
management:
  endpoint:
    health:
      probes.enabled: true
spring:
  main.banner-mode: off
server:
  tomcat.threads.max: 10
logging:
  config: classpath:log4j2.xml
  level:
    com.hotels.bdp.waggledance: WARN
waggledance.extensions.ratelimit:
  enabled: false
  storage: memory
  tokensPerMinute: 1000
