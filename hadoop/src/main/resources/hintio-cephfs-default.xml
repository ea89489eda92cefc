<?xml version="1.0" encoding="UTF-8"?>
<!-- The class FileContextDefault adds this to Hadoop's default resources. -->
<configuration>
  <property>
    <name>fs.AbstractFileSystem.cephfs.impl</name>
    <value>io.hintio.hadoop.HintFs</value>
  </property>
</configuration>
