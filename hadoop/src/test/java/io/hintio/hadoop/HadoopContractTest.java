package io.hintio.hadoop;

import io.hintio.HintIO;
import io.hintio.testing.Eventually;
import io.hintio.testing.LeakCheck;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSMainOperationsBaseTest;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileSystemContractBaseTest;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.contract.AbstractContractAppendTest;
import org.apache.hadoop.fs.contract.AbstractContractBulkDeleteTest;
import org.apache.hadoop.fs.contract.AbstractContractContentSummaryTest;
import org.apache.hadoop.fs.contract.AbstractContractCopyFromLocalTest;
import org.apache.hadoop.fs.contract.AbstractContractCreateTest;
import org.apache.hadoop.fs.contract.AbstractContractDeleteTest;
import org.apache.hadoop.fs.contract.AbstractContractGetEnclosingRoot;
import org.apache.hadoop.fs.contract.AbstractContractGetFileStatusTest;
import org.apache.hadoop.fs.contract.AbstractContractMkdirTest;
import org.apache.hadoop.fs.contract.AbstractContractOpenTest;
import org.apache.hadoop.fs.contract.AbstractContractPathHandleTest;
import org.apache.hadoop.fs.contract.AbstractContractRenameTest;
import org.apache.hadoop.fs.contract.AbstractContractSeekTest;
import org.apache.hadoop.fs.contract.AbstractContractSetTimesTest;
import org.apache.hadoop.fs.contract.AbstractContractStreamIOStatisticsTest;
import org.apache.hadoop.fs.contract.AbstractContractUnbufferTest;
import org.apache.hadoop.fs.contract.AbstractContractVectoredReadTest;
import org.apache.hadoop.fs.contract.AbstractFSContract;
import org.apache.hadoop.fs.contract.ContractOptions;
import org.apache.hadoop.fs.statistics.StreamStatisticNames;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hadoop's own contract tests. docs/testing.md lists those that do not apply. */
@LeakCheck.SharedInstance
class HadoopContractTest {
    private static HintIO io;

    @TempDir
    static File directory;

    @BeforeAll
    static void start() {
        io = HintIO.create();
    }

    @AfterAll
    static void stop() {
        io.close();
    }

    /** Some of Hadoop's tests drop a stream without closing it, which leaves it to the garbage collector. */
    @AfterEach
    void collectDroppedStreams() {
        Eventually.within(Duration.ofSeconds(5), () -> {
            if (LeakCheck.openFiles().isEmpty()) {
                return true;
            }
            System.gc();
            return false;
        });
    }

    private static FileSystem fileSystem(Configuration conf) throws IOException {
        FileSystem fs = new HintFileSystem(io);
        fs.initialize(URI.create("file:///"), conf);
        return fs;
    }

    private static final class Contract extends AbstractFSContract {
        private static final List<String> FEATURES = List.of(
                ContractOptions.IS_CASE_SENSITIVE,
                ContractOptions.SUPPORTS_UNIX_PERMISSIONS,
                ContractOptions.RENAME_CREATES_DEST_DIRS,
                ContractOptions.RENAME_RETURNS_FALSE_IF_DEST_EXISTS,
                ContractOptions.RENAME_REMOVE_DEST_IF_EMPTY_DIR,
                ContractOptions.SUPPORTS_APPEND,
                ContractOptions.SUPPORTS_ATOMIC_RENAME,
                ContractOptions.SUPPORTS_SEEK,
                ContractOptions.REJECTS_SEEK_PAST_EOF,
                ContractOptions.SUPPORTS_POSITIONED_READABLE,
                ContractOptions.SUPPORTS_SETTIMES,
                ContractOptions.SUPPORTS_GETFILESTATUS,
                ContractOptions.SUPPORTS_UNBUFFER,
                ContractOptions.SUPPORTS_HFLUSH,
                ContractOptions.SUPPORTS_HSYNC,
                ContractOptions.METADATA_UPDATED_ON_HSYNC,
                ContractOptions.SUPPORTS_CONTENT_CHECK);

        private FileSystem fs;

        Contract(Configuration conf) {
            super(conf);
            FEATURES.forEach(feature -> conf.setBoolean(ContractOptions.FS_CONTRACT_KEY + feature, true));
            // The tests' files are small. With this buffer, most take the paths of a large file.
            conf.set("fs.hintio.hint.ind_rd_buffer_size", "4k");
        }

        @Override
        public FileSystem getTestFileSystem() throws IOException {
            fs = fs != null ? fs : fileSystem(getConf());
            return fs;
        }

        @Override
        public String getScheme() {
            return "file";
        }

        @Override
        public Path getTestPath() {
            return new Path("file", null, new File(directory, "contract").getPath());
        }
    }

    @Nested
    class AppendContract extends AbstractContractAppendTest {
        @Override
        protected AbstractFSContract createContract(Configuration conf) {
            return new Contract(conf);
        }
    }

    @Nested
    class BulkDeleteContract extends AbstractContractBulkDeleteTest {
        @Override
        protected AbstractFSContract createContract(Configuration conf) {
            return new Contract(conf);
        }
    }

    @Nested
    class ContentSummaryContract extends AbstractContractContentSummaryTest {
        @Override
        protected AbstractFSContract createContract(Configuration conf) {
            return new Contract(conf);
        }
    }

    @Nested
    class CopyFromLocalContract extends AbstractContractCopyFromLocalTest {
        @Override
        protected AbstractFSContract createContract(Configuration conf) {
            return new Contract(conf);
        }
    }

    @Nested
    class CreateContract extends AbstractContractCreateTest {
        @Override
        protected AbstractFSContract createContract(Configuration conf) {
            return new Contract(conf);
        }
    }

    @Nested
    class DeleteContract extends AbstractContractDeleteTest {
        @Override
        protected AbstractFSContract createContract(Configuration conf) {
            return new Contract(conf);
        }
    }

    @Nested
    class GetFileStatusContract extends AbstractContractGetFileStatusTest {
        @Override
        protected AbstractFSContract createContract(Configuration conf) {
            return new Contract(conf);
        }
    }

    @Nested
    class MkdirContract extends AbstractContractMkdirTest {
        @Override
        protected AbstractFSContract createContract(Configuration conf) {
            return new Contract(conf);
        }
    }

    @Nested
    class OpenContract extends AbstractContractOpenTest {
        @Override
        protected AbstractFSContract createContract(Configuration conf) {
            return new Contract(conf);
        }
    }

    @Nested
    class PathHandleContract extends AbstractContractPathHandleTest {
        @Override
        protected AbstractFSContract createContract(Configuration conf) {
            return new Contract(conf);
        }
    }

    @Nested
    class RenameContract extends AbstractContractRenameTest {
        @Override
        protected AbstractFSContract createContract(Configuration conf) {
            return new Contract(conf);
        }
    }

    @Nested
    class SeekContract extends AbstractContractSeekTest {
        @Override
        protected AbstractFSContract createContract(Configuration conf) {
            return new Contract(conf);
        }
    }

    @Nested
    class SetTimesContract extends AbstractContractSetTimesTest {
        @Override
        protected AbstractFSContract createContract(Configuration conf) {
            return new Contract(conf);
        }
    }

    @Nested
    class UnbufferContract extends AbstractContractUnbufferTest {
        @Override
        protected AbstractFSContract createContract(Configuration conf) {
            return new Contract(conf);
        }
    }

    @Nested
    class GetEnclosingRootContract extends AbstractContractGetEnclosingRoot {
        @Override
        protected AbstractFSContract createContract(Configuration conf) {
            return new Contract(conf);
        }
    }

    @Nested
    class StreamIOStatisticsContract extends AbstractContractStreamIOStatisticsTest {
        @Override
        public List<String> inputStreamStatisticKeys() {
            return List.of(StreamStatisticNames.STREAM_READ_BYTES);
        }

        @Override
        public List<String> outputStreamStatisticKeys() {
            return List.of(StreamStatisticNames.STREAM_WRITE_BYTES);
        }

        @Override
        protected AbstractFSContract createContract(Configuration conf) {
            return new Contract(conf);
        }
    }

    @Nested
    class VectoredReadContract extends AbstractContractVectoredReadTest {
        VectoredReadContract(String bufferType) {
            super(bufferType);
        }

        @Override
        protected AbstractFSContract createContract(Configuration conf) {
            return new Contract(conf);
        }
    }

    @Nested
    class MainOperations extends FSMainOperationsBaseTest {
        @Test
        @Override
        public void testListStatusThrowsExceptionForUnreadableDir() throws Exception {
            Unprivileged unprivileged = new Unprivileged();
            try (unprivileged) {
                super.testListStatusThrowsExceptionForUnreadableDir();
            }
        }

        @Test
        @Override
        public void testGlobStatusThrowsExceptionForUnreadableDir() throws Exception {
            Unprivileged unprivileged = new Unprivileged();
            try (unprivileged) {
                super.testGlobStatusThrowsExceptionForUnreadableDir();
            }
        }

        @Override
        protected FileSystem createFileSystem() throws IOException {
            return fileSystem(new Configuration());
        }

        @Override
        protected Path getDefaultWorkingDirectory() {
            return new Path("file", null, System.getProperty("user.dir"));
        }
    }

    @Nested
    class BaseContract extends FileSystemContractBaseTest {
        @BeforeEach
        void open() throws IOException {
            fs = fileSystem(new Configuration());
        }

        /** Its renames expect HDFS's refusals; RenameContract has those of a local file system. */
        @Override
        protected boolean renameSupported() {
            return false;
        }

        @Override
        protected boolean rootDirTestEnabled() {
            return false;
        }

        @Override
        protected String getDefaultWorkingDirectory() {
            return System.getProperty("user.dir");
        }

        @Override
        protected Path getTestBaseDir() {
            return new Path(new File(directory, "base").getPath());
        }
    }
}
