<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.phaseloop</groupId>
    <artifactId>phaseloop-parent</artifactId>
    <version>${revision}</version>
  </parent>

  <artifactId>benchmarks</artifactId>
  <name>Phaseloop Benchmarks</name>
  <description>Measures Phaseloop and its peers side by side.</description>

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
      <artifactId>loop-test</artifactId>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.phaseloop</groupId>
      <artifactId>loop-netty</artifactId>
    </dependency>
    <dependency>
      <groupId>io.projectreactor.netty</groupId>
      <artifactId>reactor-netty-http</artifactId>
    </dependency>
    <dependency>
      <groupId>io.activej</groupId>
      <artifactId>activej-eventloop</artifactId>
    </dependency>
    <dependency>
      <groupId>io.activej</groupId>
      <artifactId>activej-promise</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
    </dependency>
    <dependency>
      <groupId>io.projectreactor</groupId>
      <artifactId>reactor-test</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.kotlinx</groupId>
      <artifactId>kotlinx-coroutines-test-jvm</artifactId>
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
            <path>
              <groupId>org.openjdk.jmh</groupId>
              <artifactId>jmh-generator-annprocess</artifactId>
              <version>${jmh.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Builds the runnable target/benchmarks.jar. -->
    <profile>
      <id>benchmarks</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-shade-plugin</artifactId>
            <version>3.6.2</version>
            <executions>
              <execution>
                <goals>
                  <goal>shade</goal>
                </goals>
                <configuration>
                  <createDependencyReducedPom>false</createDependencyReducedPom>
                  <outputFile>${project.build.directory}/benchmarks.jar</outputFile>
                  <transformers>
                    <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                      <mainClass>org.openjdk.jmh.Main</mainClass>
                      <manifestEntries>
                        <Multi-Release>true</Multi-Release>
                      </manifestEntries>
                    </transformer>
                    <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                  </transformers>
                  <filters>
                    <filter>
                      <artifact>*:*</artifact>
                      <excludes>
                        <exclude>**/module-info.class</exclude>
                        <exclude>META-INF/*.MF</exclude>
                        <exclude>META-INF/LICENSE*</exclude>
                        <exclude>META-INF/COPYRIGHT</exclude>
                        <exclude>META-INF/NOTICE*</exclude>
                        <exclude>META-INF/license/**</exclude>
                        <exclude>META-INF/native/**</exclude>
                        <exclude>META-INF/versions/*/OSGI-INF/**</exclude>
                        <exclude>META-INF/maven/**</exclude>
                        <exclude>META-INF/proguard/**</exclude>
                        <exclude>META-INF/io.netty.versions.properties</exclude>
                      </excludes>
                    </filter>
                  </filters>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
