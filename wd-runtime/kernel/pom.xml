<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.wdproxy</groupId>
    <artifactId>wd-runtime-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>wd-runtime</artifactId>
  <description>The chain, plugins, reloads and state: what a program embeds</description>

  <properties>
    <!-- The other modules wait for this one, so its tests use both cores. -->
    <forkCount>2</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.wdproxy</groupId>
      <artifactId>wd-plugin-support</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.wdproxy</groupId>
      <artifactId>wd-backend</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.wdproxy</groupId>
      <artifactId>wd-locations</artifactId>
    </dependency>
    <dependency>
      <groupId>net.bytebuddy</groupId>
      <artifactId>byte-buddy</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.wdproxy</groupId>
      <artifactId>wd-fakes</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <executions>
          <execution>
            <id>light-to-embed</id>
            <goals>
              <goal>enforce</goal>
            </goals>
            <configuration>
              <rules>
                <bannedDependencies>
                  <message>Whoever embeds the kernel gets these libraries and no others. The rest belong to the server or the command line.</message>
                  <excludes>
                    <exclude>*:*:*:*:compile</exclude>
                    <exclude>*:*:*:*:runtime</exclude>
                  </excludes>
                  <includes>
                    <include>dev.wdproxy:wd-spi</include>
                    <include>dev.wdproxy:wd-wire</include>
                    <include>dev.wdproxy:wd-config</include>
                    <include>dev.wdproxy:wd-backend</include>
                    <include>dev.wdproxy:wd-locations</include>
                    <include>dev.wdproxy:wd-plugin-support</include>
                    <include>com.fasterxml.jackson.*</include>
                    <include>com.google.guava</include>
                    <include>com.google.errorprone</include>
                    <include>com.google.j2objc</include>
                    <include>net.bytebuddy</include>
                    <include>org.apache.commons:commons-lang3</include>
                    <include>org.apache.commons:commons-text</include>
                    <include>org.apache.hive</include>
                    <include>org.apache.thrift</include>
                    <include>org.jspecify</include>
                    <include>org.slf4j:slf4j-api</include>
                    <include>org.yaml</include>
                  </includes>
                </bannedDependencies>
              </rules>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
