<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.phaseloop</groupId>
    <artifactId>phaseloop-parent</artifactId>
    <version>${revision}</version>
  </parent>

  <artifactId>examples</artifactId>
  <name>Phaseloop Examples</name>
  <description>Small programs that show the library at work.</description>

  <properties>
    <exec.skip>false</exec.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.phaseloop</groupId>
      <artifactId>loop-core</artifactId>
    </dependency>
    <!-- Has Maven build the weaver first. -->
    <dependency>
      <groupId>io.phaseloop</groupId>
      <artifactId>loop-async</artifactId>
      <scope>provided</scope>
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
      <artifactId>loop-netty</artifactId>
    </dependency>
    <dependency>
      <groupId>io.phaseloop</groupId>
      <artifactId>loop-micrometer</artifactId>
    </dependency>
    <dependency>
      <groupId>io.projectreactor.netty</groupId>
      <artifactId>reactor-netty-http</artifactId>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
    </dependency>

    <dependency>
      <groupId>io.phaseloop</groupId>
      <artifactId>loop-test</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.projectreactor</groupId>
      <artifactId>reactor-test</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>app.cash.turbine</groupId>
      <artifactId>turbine-jvm</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.jetbrains.kotlin</groupId>
        <artifactId>kotlin-maven-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>io.phaseloop</groupId>
              <artifactId>loop-async</artifactId>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
