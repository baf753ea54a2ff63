<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.wdproxy</groupId>
    <artifactId>wd-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>wd-testkit</artifactId>
  <description>A JUnit extension that puts the real runtime in front of fake metastores, and the plugin contract</description>

  <properties>
    <maven.javadoc.skip>false</maven.javadoc.skip>
    <javac.doclint>all,-missing</javac.doclint>
    <!-- The other modules wait for this one, so its tests use both cores. -->
    <forkCount>2</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.wdproxy</groupId>
      <artifactId>wd-spi</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.wdproxy</groupId>
      <artifactId>wd-fakes</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.wdproxy</groupId>
      <artifactId>wd-server</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
