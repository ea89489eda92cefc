package io.hintio.hadoop.it;

import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Machine;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** An installation of Hadoop, set up as docs/hadoop.md says. The bundle comes last, as with HADOOP_CLASSPATH. */
final class Hadoop {
    static final String FILE_SYSTEM = "io.hintio.hadoop.HintFileSystem";
    static final String COMMITTER =
            "mapreduce.outputcommitter.factory.scheme.file=io.hintio.hadoop.HintCommitterFactory";

    private final List<Path> classPath = new ArrayList<>();

    /** Writes the site's files into {@code settings}. */
    Hadoop(List<Path> jars, Path settings) {
        try {
            Files.writeString(settings.resolve("core-site.xml"), """
                    <configuration>
                      <property><name>fs.file.impl</name><value>%s</value></property>
                    </configuration>
                    """.formatted(FILE_SYSTEM));
            Files.writeString(settings.resolve("log4j.properties"), """
                    log4j.rootLogger=WARN,console
                    log4j.appender.console=org.apache.log4j.ConsoleAppender
                    log4j.appender.console.target=System.err
                    log4j.appender.console.layout=org.apache.log4j.PatternLayout
                    log4j.appender.console.layout.ConversionPattern=%p %c: %m%n
                    log4j.logger.org.apache.hadoop.util.NativeCodeLoader=ERROR
                    """);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        classPath.add(settings);
        classPath.addAll(jars);
        classPath.addAll(List.of(Jars.BUNDLE, Jars.JOBS));
    }

    Hadoop(Host host, Path settings) {
        this(host.jars(), settings);
    }

    /** {@code hadoop fs}. */
    ChildJvm shell() {
        return java("org.apache.hadoop.fs.FsShell");
    }

    ChildJvm java(String mainClass) {
        return ChildJvm.of(mainClass).options("-XX:+UseSerialGC").classPath(Jars.join(File.pathSeparator, classPath));
    }

    /** Skips where the kernel refuses a ring. Any other reason, such as a library that does not load, is a failure. */
    static void requireRing(Child.Result onUring) {
        Machine.require(
                !onUring.err().matches("(?s).*io_uring cannot be set up.*(not permitted|not implemented).*"),
                "a kernel that allows io_uring");
    }
}
