<?xml version="1.0" encoding="UTF-8"?>
<!-- Log4j's own shutdown hook is off, so that what wd logs while it stops is not lost. -->
<Configuration status="warn" shutdownHook="disable">
  <Appenders>
    <Console name="stdout" target="SYSTEM_OUT">
      <!-- Messages quote names that clients chose. Escaping line breaks keeps those from forging a log line. -->
      <PatternLayout pattern="%d{ISO8601_OFFSET_DATE_TIME_HHCMM} %-5level [%thread] %logger{1} - %enc{%message}{CRLF}%n"/>
    </Console>
    <Console name="audit" target="SYSTEM_OUT">
      <PatternLayout pattern="%message%n"/>
    </Console>
  </Appenders>
  <Loggers>
    <!-- Each of its messages is a line of JSON. -->
    <Logger name="audit" level="info" additivity="false">
      <AppenderRef ref="audit"/>
    </Logger>
    <!-- At debug, the AWS SDK quotes session tokens. -->
    <Logger name="software.amazon.awssdk" level="info"/>
    <Root level="info">
      <AppenderRef ref="stdout"/>
    </Root>
  </Loggers>
</Configuration>
