<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.hintio</groupId>
    <artifactId>hintio-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>hintio-spark</artifactId>
  <description>Makes a group of the tasks of a Spark barrier stage. One jar serves Spark 3.5 and 4.</description>

  <properties>
    <module.name>io.hintio.spark</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.hintio</groupId>
      <artifactId>hintio-standalone</artifactId>
    </dependency>
    <dependency>
      <!-- To compile before the phase "package", which makes the jar of hintio-standalone. -->
      <groupId>io.hintio</groupId>
      <artifactId>hintio-core</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <!-- The oldest that is served. The tests, in hadoop-it, also run the newest. -->
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-core_2.12</artifactId>
      <version>3.5.10</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
