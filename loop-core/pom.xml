<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.phaseloop</groupId>
    <artifactId>phaseloop-parent</artifactId>
    <version>${revision}</version>
  </parent>

  <artifactId>loop-core</artifactId>
  <name>Phaseloop Core</name>
  <description>An event loop that runs callbacks in Node.js's order, with a scheduler for each phase.</description>

  <properties>
    <compile-only>--patch-module=io.phaseloop=${config.directory}/compile-only</compile-only>
    <sourcepath>${project.build.sourceDirectory};${config.directory}/compile-only</sourcepath>
    <excludePackageNames>kotlin.internal</excludePackageNames>
    <!-- Lincheck attaches an agent, and would warn of each lambda that it cannot look into. -->
    <argLine>-XX:+EnableDynamicAgentLoading -Dlincheck.logLevel=ERROR</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jctools</groupId>
      <artifactId>jctools-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
    </dependency>

    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.lincheck</groupId>
      <artifactId>lincheck</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
