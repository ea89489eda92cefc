<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.hintio</groupId>
    <artifactId>hintio-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>hintio-standalone</artifactId>
  <description>The whole library with its own Netty and Vert.x, for hosts that pin other versions of those.</description>

  <properties>
    <shaded>io.hintio.shaded</shaded>
  </properties>

  <dependencies>
    <dependency>
      <!-- It is copied into the jar. "Optional" keeps it, and all that it brings, off a user's class path. -->
      <groupId>io.hintio</groupId>
      <artifactId>hintio-native-bridge</artifactId>
      <optional>true</optional>
    </dependency>
    <!-- These four stay outside the jar. The API has Reactor's and Chronicle's types, SLF4J must find the host's
         provider, and JNA's native library binds to JNA's own class names. -->
    <dependency>
      <groupId>io.projectreactor</groupId>
      <artifactId>reactor-core</artifactId>
    </dependency>
    <dependency>
      <groupId>net.openhft</groupId>
      <artifactId>chronicle-bytes</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Otherwise a second build would shade the first one's jar, whose old classes would win. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <excludes>
                  <exclude>io.projectreactor:*</exclude>
                  <exclude>org.reactivestreams:*</exclude>
                  <exclude>net.openhft:*</exclude>
                  <exclude>org.slf4j:*</exclude>
                  <exclude>net.java.dev.jna:*</exclude>
                  <exclude>org.jspecify:*</exclude>
                  <exclude>org.jetbrains:*</exclude>
                  <!-- Vert.x brings this when the build runs on Java 21 or later, for classes that are left out below. -->
                  <exclude>tools.jackson.core:*</exclude>
                </excludes>
              </artifactSet>
              <!-- The prefix is the Hadoop bundle's, so that the two can share a class path. -->
              <relocations>
                <relocation>
                  <pattern>io.netty</pattern>
                  <shadedPattern>${shaded}.io.netty</shadedPattern>
                </relocation>
                <relocation>
                  <!-- Netty finds its library under its own package prefix, with underscores for dots. -->
                  <pattern>META-INF/native/libnetty</pattern>
                  <shadedPattern>META-INF/native/libio_hintio_shaded_netty</shadedPattern>
                  <rawString>true</rawString>
                </relocation>
                <relocation>
                  <pattern>io.vertx</pattern>
                  <shadedPattern>${shaded}.io.vertx</shadedPattern>
                </relocation>
                <relocation>
                  <!-- The host's Vert.x reads its version from the same place. -->
                  <pattern>META-INF/vertx/</pattern>
                  <shadedPattern>META-INF/hintio-vertx/</shadedPattern>
                  <rawString>true</rawString>
                </relocation>
                <relocation>
                  <pattern>com.fasterxml</pattern>
                  <shadedPattern>${shaded}.com.fasterxml</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.commons</pattern>
                  <shadedPattern>${shaded}.org.apache.commons</shadedPattern>
                </relocation>
              </relocations>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE.txt</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/NOTICE.txt</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <manifestEntries>
                    <Automatic-Module-Name>io.hintio.standalone</Automatic-Module-Name>
                  </manifestEntries>
                </transformer>
              </transformers>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <!-- Nothing here may be mistaken for a resource of the host's own copies. -->
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/INDEX.LIST</exclude>
                    <exclude>META-INF/io.netty.versions.properties</exclude>
                    <exclude>META-INF/maven/**</exclude>
                    <exclude>META-INF/native-image/**</exclude>
                    <exclude>META-INF/versions/**</exclude>
                    <exclude>**/module-info.class</exclude>
                    <!-- These streams take the application's Vert.x, which is not the relocated one. -->
                    <exclude>io/hintio/vertx/**</exclude>
                  </excludes>
                </filter>
              </filters>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <descriptors>
                <descriptor>src/assembly/sources.xml</descriptor>
              </descriptors>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <configuration>
          <sourcepath>../core/src/main/java:../io-adapter/src/main/java</sourcepath>
          <excludePackageNames>*.internal:*.internal.*:io.hintio.vertx</excludePackageNames>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
