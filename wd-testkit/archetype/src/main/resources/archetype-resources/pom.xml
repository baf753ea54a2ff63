<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>${groupId}</groupId>
  <artifactId>${artifactId}</artifactId>
  <version>${version}</version>

  <properties>
    <!-- The oldest wd that this plugin runs on. -->
    <wd.version>@{project.version}</wd.version>
    <!-- The folder to copy into wd's plugins/. -->
    <plugin.folder>${project.build.directory}/plugins/${project.artifactId}</plugin.folder>
    <maven.compiler.release>17</maven.compiler.release>
    <!-- Or javac runs the processor in log4j-core, and fails on the Hadoop annotations that Hive's classes name. -->
    <maven.compiler.proc>none</maven.compiler.proc>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.wdproxy</groupId>
      <artifactId>wd-spi</artifactId>
      <version>${wd.version}</version>
      <scope>provided</scope>
    </dependency>
    <!-- Brings the runtime, JUnit 5 and AssertJ. -->
    <dependency>
      <groupId>dev.wdproxy</groupId>
      <artifactId>wd-testkit</artifactId>
      <version>${wd.version}</version>
      <scope>test</scope>
    </dependency>
    <!-- The router, for tests with more than one metastore. -->
    <dependency>
      <groupId>dev.wdproxy</groupId>
      <artifactId>wd-database-resolver</artifactId>
      <version>${wd.version}</version>
      <scope>test</scope>
    </dependency>
    <!-- Add your own libraries here. They are copied into the folder. -->
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.6</version>
      </plugin>
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
        <version>3.5.0</version>
        <executions>
          <!-- wd loads every jar in the folder, so none may be left from an earlier build. -->
          <execution>
            <id>empty-folder</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>clean</goal>
            </goals>
            <configuration>
              <excludeDefaultDirectories>true</excludeDefaultDirectories>
              <filesets>
                <fileset>
                  <directory>${project.build.directory}/plugins</directory>
                </fileset>
              </filesets>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.5.1</version>
        <configuration>
          <outputDirectory>${plugin.folder}</outputDirectory>
          <archive>
            <manifest>
              <!-- Implementation-Version, which "wd plugins" shows. -->
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
            <manifestEntries>
              <Wd-Version>${wd.version}</Wd-Version>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
        <executions>
          <execution>
            <id>libraries</id>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <outputDirectory>${plugin.folder}</outputDirectory>
              <includeScope>runtime</includeScope>
              <!-- wd supplies these, even if a library of yours asks for them. -->
              <excludeArtifactIds>wd-spi,libthrift,libfb303,slf4j-api</excludeArtifactIds>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
