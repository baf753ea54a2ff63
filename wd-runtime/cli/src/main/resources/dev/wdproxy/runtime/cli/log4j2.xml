<?xml version="1.0" encoding="UTF-8"?>
<!-- For every command but serve: standard output is the report's, and the log files are the live wd's. -->
<Configuration status="off" shutdownHook="disable">
  <Appenders>
    <Console name="stderr" target="SYSTEM_ERR">
      <PatternLayout pattern="wd: %level{lowerCase=true}: %enc{%message}{CRLF}%n"/>
    </Console>
  </Appenders>
  <Loggers>
    <!-- The report itself says which metastores are down. -->
    <Logger name="dev.wdproxy.runtime.backend" level="error"/>
    <Root level="warn">
      <AppenderRef ref="stderr"/>
    </Root>
  </Loggers>
</Configuration>
