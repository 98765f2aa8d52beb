<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.phaseloop</groupId>
    <artifactId>phaseloop-parent</artifactId>
    <version>${revision}</version>
  </parent>

  <artifactId>api</artifactId>
  <name>Phaseloop API Files</name>
  <description>Compares the public API of each published module with its file in this folder.</description>

  <properties>
    <exec.skip>false</exec.skip>
    <exec.mainClass>io.phaseloop.api.Rewrite</exec.mainClass>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-util</artifactId>
      <version>9.9.1</version>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.kotlin</groupId>
      <artifactId>kotlin-metadata-jvm</artifactId>
      <version>${kotlin-stdlib.version}</version>
    </dependency>

    <!-- Every published module, so that it is built first. Their class files are read, and never loaded. -->
    <dependency>
      <groupId>io.phaseloop</groupId>
      <artifactId>loop-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.phaseloop</groupId>
      <artifactId>loop-reactor</artifactId>
    </dependency>
    <dependency>
      <groupId>io.phaseloop</groupId>
      <artifactId>loop-rxjava</artifactId>
    </dependency>
    <dependency>
      <groupId>io.phaseloop</groupId>
      <artifactId>loop-coroutines</artifactId>
    </dependency>
    <dependency>
      <groupId>io.phaseloop</groupId>
      <artifactId>loop-test</artifactId>
    </dependency>
    <dependency>
      <groupId>io.phaseloop</groupId>
      <artifactId>loop-async</artifactId>
    </dependency>
    <dependency>
      <groupId>io.phaseloop</groupId>
      <artifactId>loop-netty</artifactId>
    </dependency>
    <dependency>
      <groupId>io.phaseloop</groupId>
      <artifactId>loop-micrometer</artifactId>
    </dependency>
    <dependency>
      <groupId>io.phaseloop</groupId>
      <artifactId>loop-blockhound</artifactId>
    </dependency>
    <dependency>
      <groupId>io.phaseloop</groupId>
      <artifactId>loop-spring-boot-starter</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <configuration>
          <arguments>
            <argument>${project.basedir}/..</argument>
          </arguments>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
