package io.hintio.hadoop;

import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;

/**
 * Lets {@code FileContext} follow {@code fs.file.impl}, although Hadoop gives it a setting of its own. Delta Lake and
 * streaming checkpoints commit with its rename, and Hadoop's version of that loses commits when two hosts race.
 */
final class FileContextDefault {
    private static final String[] HADOOPS_DEFAULT = {"core-default.xml"};

    private FileContextDefault() {}

    /**
     * Makes {@link HintFs} the default if the configuration names hintio's file system and chooses no class for {@code
     * FileContext}. That holds for the whole JVM, because Hadoop's cache hands this one file system to callers with
     * other configurations too.
     */
    static void follow(Configuration conf) {
        if (conf.getTrimmed("fs.file.impl", "").equals("io.hintio.hadoop.HintFileSystem")
                && Arrays.equals(conf.getPropertySources("fs.AbstractFileSystem.file.impl"), HADOOPS_DEFAULT)) {
            Configuration.addDefaultResource("hintio-default.xml");
        }
    }

    /** Hadoop has no class of its own for this scheme, so nothing is displaced. */
    static void addCephFs() {
        Configuration.addDefaultResource("hintio-cephfs-default.xml");
    }
}
