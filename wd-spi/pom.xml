<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.wdproxy</groupId>
    <artifactId>wd-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>wd-spi</artifactId>
  <description>What a plugin sees, and the table of operations</description>

  <properties>
    <maven.javadoc.skip>false</maven.javadoc.skip>
    <javac.doclint>all,-missing</javac.doclint>
    <!-- The released interfaces that only the runtime implements. No other type may gain an abstract method. -->
    <spi.runtime-interfaces>dev.wdproxy.spi.Call,dev.wdproxy.spi.Chain,dev.wdproxy.spi.Message,dev.wdproxy.spi.Metastore,dev.wdproxy.spi.PluginContext,dev.wdproxy.spi.RawStruct,dev.wdproxy.spi.Reply,dev.wdproxy.spi.Snapshot,dev.wdproxy.spi.config.HiveSettings,dev.wdproxy.spi.config.Settings,dev.wdproxy.spi.connect.Endpoint,dev.wdproxy.spi.metrics.Counter,dev.wdproxy.spi.metrics.RuntimeStatus</spi.runtime-interfaces>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.hive</groupId>
      <artifactId>hive-standalone-metastore-common</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.thrift</groupId>
      <artifactId>libthrift</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.thrift</groupId>
      <artifactId>libfb303</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- Fails the build if a plugin that was built for the last release would no longer link or compile. -->
      <plugin>
        <groupId>com.github.siom79.japicmp</groupId>
        <artifactId>japicmp-maven-plugin</artifactId>
        <version>0.27.0</version>
        <configuration>
          <oldVersion>
            <file>
              <path>${project.basedir}/baseline/wd-spi-fd4419a.jar</path>
            </file>
          </oldVersion>
          <skipHtmlReport>true</skipHtmlReport>
          <skipMarkdownReport>true</skipMarkdownReport>
          <skipXmlReport>true</skipXmlReport>
          <parameter>
            <breakBuildOnBinaryIncompatibleModifications>true</breakBuildOnBinaryIncompatibleModifications>
            <breakBuildOnSourceIncompatibleModifications>true</breakBuildOnSourceIncompatibleModifications>
            <ignoreMissingOldVersion>false</ignoreMissingOldVersion>
            <onlyModified>true</onlyModified>
          </parameter>
        </configuration>
        <executions>
          <execution>
            <id>other-types</id>
            <phase>package</phase>
            <goals>
              <goal>cmp</goal>
            </goals>
            <configuration>
              <parameter>
                <excludes>${spi.runtime-interfaces}</excludes>
              </parameter>
            </configuration>
          </execution>
          <execution>
            <id>runtime-interfaces</id>
            <phase>package</phase>
            <goals>
              <goal>cmp</goal>
            </goals>
            <configuration>
              <parameter>
                <includes>${spi.runtime-interfaces}</includes>
                <overrideCompatibilityChangeParameters>
                  <overrideCompatibilityChangeParameter>
                    <compatibilityChange>METHOD_ADDED_TO_INTERFACE</compatibilityChange>
                    <binaryCompatible>true</binaryCompatible>
                    <sourceCompatible>true</sourceCompatible>
                  </overrideCompatibilityChangeParameter>
                </overrideCompatibilityChangeParameters>
              </parameter>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
