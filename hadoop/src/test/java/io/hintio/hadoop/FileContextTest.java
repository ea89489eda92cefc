package io.hintio.hadoop;

import io.hintio.HintIO;
import io.hintio.testing.LeakCheck;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileContextCreateMkdirBaseTest;
import org.apache.hadoop.fs.FileContextMainOperationsBaseTest;
import org.apache.hadoop.fs.FileContextPermissionBase;
import org.apache.hadoop.fs.FileContextURIBase;
import org.apache.hadoop.fs.FileContextUtilBase;
import org.apache.hadoop.fs.FsConstants;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;

/** Hadoop's own tests of {@code FileContext}, on {@link HintFs}. */
@LeakCheck.SharedInstance
class FileContextTest {
    private static HintIO io;

    @BeforeAll
    static void start() {
        io = HintIO.create();
    }

    @AfterAll
    static void stop() {
        io.close();
    }

    /** Every path of the scheme goes to the given instance, where Hadoop would make a new file system for some. */
    static FileContext context(HintIO io) throws Exception {
        Configuration conf = new Configuration();
        conf.set("fs.AbstractFileSystem.file.impl", HintFs.class.getName());
        return FileContext.getFileContext(new HintFs(new HintFileSystem(io), FsConstants.LOCAL_FS_URI, conf), conf);
    }

    @Nested
    class MainOperations extends FileContextMainOperationsBaseTest {
        @Override
        @BeforeEach
        public void setUp() throws Exception {
            fc = context(io);
            super.setUp();
        }

        @Override
        protected boolean listCorruptedBlocksSupported() {
            return false;
        }

        @Override
        protected Path getDefaultWorkingDirectory() {
            return new Path("file", null, System.getProperty("user.dir"));
        }
    }

    @Nested
    class CreateAndMkdir extends FileContextCreateMkdirBaseTest {
        @Override
        @BeforeEach
        public void setUp() throws Exception {
            fc = context(io);
            super.setUp();
        }
    }

    @Nested
    class Permissions extends FileContextPermissionBase {
        @Override
        protected FileContext getFileContext() throws Exception {
            return context(io);
        }
    }

    @Nested
    class Utilities extends FileContextUtilBase {
        @Override
        @BeforeEach
        public void setUp() throws Exception {
            fc = context(io);
            super.setUp();
        }
    }

    @Nested
    class Uris extends FileContextURIBase {
        @Override
        @BeforeEach
        public void setUp() throws Exception {
            fc1 = context(io);
            fc2 = context(io);
            super.setUp();
        }
    }
}
