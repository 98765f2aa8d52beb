<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.phaseloop</groupId>
    <artifactId>phaseloop-parent</artifactId>
    <version>${revision}</version>
  </parent>

  <artifactId>loop-reactor</artifactId>
  <name>Phaseloop for Reactor</name>
  <description>A Project Reactor scheduler for each phase of a Phaseloop event loop.</description>

  <properties>
    <!-- Lets the compiler and Javadoc see kotlin-stdlib, which is no part of the module. -->
    <reads.class-path>--add-reads=io.phaseloop.reactor=ALL-UNNAMED</reads.class-path>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.phaseloop</groupId>
      <artifactId>loop-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.projectreactor</groupId>
      <artifactId>reactor-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.projectreactor</groupId>
      <artifactId>reactor-test</artifactId>
      <optional>true</optional>
    </dependency>
    <!-- For one annotation, which only Kotlin's compiler reads. Users and the run time do not need it. -->
    <dependency>
      <groupId>org.jetbrains.kotlin</groupId>
      <artifactId>kotlin-stdlib</artifactId>
      <scope>provided</scope>
      <optional>true</optional>
    </dependency>

    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>context-propagation</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.reactivestreams</groupId>
      <artifactId>reactive-streams-tck</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.testng</groupId>
      <artifactId>testng</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.support</groupId>
      <artifactId>testng-engine</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
