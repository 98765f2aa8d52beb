<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.phaseloop</groupId>
    <artifactId>phaseloop-parent</artifactId>
    <version>${revision}</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>loop-blockhound</artifactId>
  <name>Phaseloop for BlockHound</name>
  <description>Lets BlockHound find blocking calls in a Phaseloop event loop's callbacks.</description>

  <properties>
    <argLine>-XX:+IgnoreUnrecognizedVMOptions -XX:+AllowRedefinitionToAddDeleteMethods -XX:+EnableDynamicAgentLoading</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.phaseloop</groupId>
      <artifactId>loop-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.projectreactor.tools</groupId>
      <artifactId>blockhound</artifactId>
      <version>1.0.17.RELEASE</version>
    </dependency>

    <dependency>
      <groupId>io.phaseloop</groupId>
      <artifactId>loop-netty</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
