<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.hintio</groupId>
    <artifactId>hintio-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>hintio-hadoop</artifactId>
  <description>A Hadoop FileSystem that takes the place of file://, a committer, and the bundle for Spark's class path.</description>

  <properties>
    <module.name>io.hintio.hadoop</module.name>
    <spark.version>3.5.10</spark.version>
    <shaded>io.hintio.shaded</shaded>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.hintio</groupId>
      <artifactId>hintio-native-bridge</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-common</artifactId>
      <version>${hadoop.version}</version>
      <scope>provided</scope>
      <exclusions>
        <!-- Its servers and its logging back end. -->
        <exclusion>
          <groupId>org.apache.zookeeper</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.apache.curator</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.slf4j</groupId>
          <artifactId>slf4j-reload4j</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-common</artifactId>
      <version>${hadoop.version}</version>
      <classifier>tests</classifier>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <!-- The version that Hadoop's contract tests were compiled against; later ones are not binary compatible. -->
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.12.2</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-mapreduce-client-core</artifactId>
      <version>${hadoop.version}</version>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <!-- The oldest Spark that is served. The same classes run on Spark 4 and Scala 2.13. -->
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-core_2.12</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-common-utils_2.12</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.scala-lang</groupId>
      <artifactId>scala-library</artifactId>
      <version>2.12.18</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.parquet</groupId>
      <artifactId>parquet-hadoop</artifactId>
      <version>1.18.2</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.hintio</groupId>
      <artifactId>hintio-io-adapter</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <!-- Where Hadoop's contract tests put their files. -->
            <test.build.data>${project.build.directory}/contract</test.build.data>
            <org.slf4j.simpleLogger.defaultLogLevel>warn</org.slf4j.simpleLogger.defaultLogLevel>
          </systemPropertyVariables>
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
              <shadedArtifactAttached>true</shadedArtifactAttached>
              <shadedClassifierName>bundle</shadedClassifierName>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <excludes>
                  <!-- Logging is the host's; a second SLF4J would cut it off from its back end. -->
                  <exclude>org.slf4j:*</exclude>
                  <exclude>org.jspecify:*</exclude>
                  <exclude>org.jetbrains:*</exclude>
                </excludes>
              </artifactSet>
              <!-- As in hintio-standalone, so that a program compiled against that runs on the bundle. Reactor and
                   Chronicle keep their names because the API has their types, and JNA because its native library
                   binds to them. -->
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
                <!-- Vert.x brings this too when the build runs on Java 21 or later. -->
                <relocation>
                  <pattern>tools.jackson</pattern>
                  <shadedPattern>${shaded}.tools.jackson</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.commons</pattern>
                  <shadedPattern>${shaded}.org.apache.commons</shadedPattern>
                </relocation>
              </relocations>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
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
                    <exclude>META-INF/services/io.micrometer.*</exclude>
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
    </plugins>
  </build>
</project>
