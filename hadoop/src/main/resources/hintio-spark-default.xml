<?xml version="1.0" encoding="UTF-8"?>
<!-- The plugin for Spark adds this to Hadoop's default resources. -->
<configuration>
  <property>
    <name>fs.file.impl</name>
    <value>io.hintio.hadoop.HintFileSystem</value>
  </property>
</configuration>
