<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.phaseloop</groupId>
    <artifactId>phaseloop-parent</artifactId>
    <version>${revision}</version>
  </parent>

  <artifactId>loop-bom</artifactId>
  <packaging>pom</packaging>
  <name>Phaseloop BOM</name>
  <description>Keeps the versions of Phaseloop's artifacts in step.</description>

  <properties>
    <unpublished>false</unpublished>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.phaseloop</groupId>
        <artifactId>loop-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.phaseloop</groupId>
        <artifactId>loop-reactor</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.phaseloop</groupId>
        <artifactId>loop-rxjava</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.phaseloop</groupId>
        <artifactId>loop-coroutines</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.phaseloop</groupId>
        <artifactId>loop-test</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.phaseloop</groupId>
        <artifactId>loop-async</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.phaseloop</groupId>
        <artifactId>loop-netty</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.phaseloop</groupId>
        <artifactId>loop-micrometer</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.phaseloop</groupId>
        <artifactId>loop-blockhound</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.phaseloop</groupId>
        <artifactId>loop-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <configuration>
          <pomElements>
            <!-- Only the list above, without the parent's third-party versions. -->
            <dependencyManagement>interpolate</dependencyManagement>
          </pomElements>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
