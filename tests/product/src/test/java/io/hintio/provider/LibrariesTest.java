package io.hintio.provider;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.HintIO;
import io.hintio.testing.Clients;
import io.hintio.testing.Fixtures;
import io.hintio.testing.OnStorage;
import io.hintio.testing.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarFile;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.StringField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.CheckIndex;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.LockObtainFailedException;
import org.apache.lucene.store.NIOFSDirectory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real libraries, unchanged, on the provider's paths. What they write is checked through the default provider too. */
class LibrariesTest {
    private static final int DOCUMENTS = 3000;
    private static final int ENTRIES = 300;

    private HintIO io;

    @TempDir
    Path directory;

    /** Not in the constructor, which also runs for a test that is skipped. */
    @BeforeEach
    void start() {
        io = HintIO.create();
    }

    @AfterEach
    void close() {
        io.close();
    }

    @Test
    void luceneIndexesSearchesAndChecks() throws IOException {
        index(HintPaths.wrap(directory, io));

        search(HintPaths.wrap(directory, io));
        search(directory);
    }

    @OnStorage(value = Storage.CEPHFS, inLongRun = Storage.NFS4, drivers = "posix")
    void luceneSearchesOnOneHostWhatItIndexedOnAnother(Clients clients) throws IOException {
        index(HintPaths.wrap(clients.a().path("index"), clients.a().io()));

        search(HintPaths.wrap(clients.b().path("index"), clients.b().io()));
    }

    /** Document n has the word "by7" if 7 divides n, and so on. Those that 10 divides are deleted again. */
    private static void index(Path path) throws IOException {
        try (Directory index = new NIOFSDirectory(path);
                IndexWriter writer =
                        new IndexWriter(index, new IndexWriterConfig(new StandardAnalyzer()).setMaxBufferedDocs(700))) {
            for (int n = 0; n < DOCUMENTS; n++) {
                StringBuilder text = new StringBuilder();
                for (int divisor = 1; divisor < 60; divisor++) {
                    text.append(n % divisor == 0 ? " by" + divisor : "");
                }
                writer.addDocument(List.of(
                        new StringField("id", "n" + n, Field.Store.YES),
                        new TextField("text", text.toString(), Field.Store.YES)));
            }
            writer.commit();
            assertThatThrownBy(() -> new IndexWriter(index, new IndexWriterConfig()))
                    .isInstanceOf(LockObtainFailedException.class);
            writer.deleteDocuments(new Term("text", "by10"));
            writer.forceMerge(2);
        }
    }

    private static void search(Path path) throws IOException {
        ExecutorService threads = Executors.newFixedThreadPool(4);
        try (Directory index = new NIOFSDirectory(path)) {
            try (DirectoryReader reader = DirectoryReader.open(index)) {
                IndexSearcher searcher = new IndexSearcher(reader, threads);
                for (int divisor : new int[] {1, 7, 10, 59}) {
                    assertThat(searcher.count(new TermQuery(new Term("text", "by" + divisor))))
                            .isEqualTo(IntStream.range(0, DOCUMENTS)
                                    .filter(n -> n % divisor == 0 && n % 10 != 0)
                                    .count());
                }
                int found = searcher.search(new TermQuery(new Term("id", "n2809")), 1).scoreDocs[0].doc;
                assertThat(searcher.storedFields().document(found).get("text")).isEqualTo(" by1 by53");
            }
            try (CheckIndex check = new CheckIndex(index)) {
                assertThat(check.checkIndex().clean).isTrue();
            }
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void commonsCompressWritesTheSameZipAndReadsItFromManyThreads() throws IOException {
        Path path = HintPaths.wrap(directory.resolve("a.zip"), io);
        for (Path each : List.of(path, directory.resolve("plain.zip"))) {
            try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(each)) {
                for (int n = 0; n < ENTRIES; n++) {
                    ZipArchiveEntry entry = new ZipArchiveEntry(Integer.toString(n));
                    entry.setTime(1_700_000_000_000L);
                    zip.putArchiveEntry(entry);
                    zip.write(content(n));
                    zip.closeArchiveEntry();
                }
            }
        }

        assertThat(directory.resolve("a.zip")).hasSameBinaryContentAs(directory.resolve("plain.zip"));
        try (ZipFile zip = ZipFile.builder().setPath(path).get()) {
            assertThat(Collections.list(zip.getEntries()).parallelStream().map(entry -> {
                        try (InputStream in = zip.getInputStream(entry)) {
                            return in.readAllBytes();
                        } catch (IOException failure) {
                            throw new AssertionError(failure);
                        }
                    }))
                    .containsExactlyElementsOf(contents());
        }
    }

    @Test
    void commonsCompressPacksFilesIntoATarAndReadsThem() throws IOException {
        Path root = HintPaths.wrap(directory, io);
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(Files.newOutputStream(root.resolve("a.tar")))) {
            for (int n = 0; n < ENTRIES; n++) {
                Path file = Files.write(root.resolve("entry"), content(n));
                tar.putArchiveEntry(new TarArchiveEntry(file, "n" + n));
                Files.copy(file, tar);
                tar.closeArchiveEntry();
            }
        }

        List<byte[]> found = new ArrayList<>();
        try (TarFile tar = new TarFile(root.resolve("a.tar"))) {
            for (TarArchiveEntry entry : tar.getEntries()) {
                found.add(tar.getInputStream(entry).readAllBytes());
            }
        }
        assertThat(found).containsExactlyElementsOf(contents());
    }

    @Test
    void theJdksZipFileSystemCreatesAndUpdatesAnArchive() throws IOException {
        Path path = HintPaths.wrap(directory.resolve("a.zip"), io);
        for (String name : List.of("first", "second")) {
            try (FileSystem zip = FileSystems.newFileSystem(path, Map.of("create", "true"))) {
                Files.writeString(zip.getPath(name), "the " + name);
            }
        }

        try (java.util.zip.ZipFile zip = new java.util.zip.ZipFile(path.toFile())) {
            for (String name : List.of("first", "second")) {
                assertThat(zip.getInputStream(zip.getEntry(name)).readAllBytes())
                        .asString(UTF_8)
                        .isEqualTo("the " + name);
            }
        }
    }

    private static List<byte[]> contents() {
        return IntStream.range(0, ENTRIES).mapToObj(LibrariesTest::content).toList();
    }

    private static byte[] content(int entry) {
        return Fixtures.randomBytes(entry == 100 ? 3_000_000 : 1 + entry * 13, entry);
    }
}
