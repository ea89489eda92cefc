package io.hintio.bench.jmh;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.StoredFields;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.NIOFSDirectory;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/** Lucene's {@link NIOFSDirectory} on a cached index. An operation finds a word's ten best documents and loads them. */
@State(Scope.Benchmark)
public class IndexSearch {
    private static final int DOCUMENTS = 50_000;
    private static final int WORDS_PER_DOCUMENT = 100;
    private static final String FIELD = "text";

    private final SplittableRandom queries = new SplittableRandom(2);
    private @Nullable IndexSearcher searcher;

    @Setup
    public void open(Provider provider) throws IOException {
        createIfMissing(DataFiles.directory().resolve("index"));
        searcher = new IndexSearcher(DirectoryReader.open(new NIOFSDirectory(provider.resolve("index"))));
    }

    private static void createIfMissing(Path path) throws IOException {
        try (Directory index = new NIOFSDirectory(path)) {
            if (DirectoryReader.indexExists(index)) {
                return;
            }
            SplittableRandom random = new SplittableRandom(1);
            try (IndexWriter writer = new IndexWriter(index, new IndexWriterConfig())) {
                for (int document = 0; document < DOCUMENTS; document++) {
                    writer.addDocument(
                            List.of(new TextField(FIELD, Words.text(random, WORDS_PER_DOCUMENT), Field.Store.YES)));
                }
            }
        }
    }

    @Benchmark
    public void search(Blackhole results) throws IOException {
        IndexSearcher open = requireNonNull(searcher);
        StoredFields documents = open.storedFields();
        for (ScoreDoc hit : open.search(new TermQuery(new Term(FIELD, Words.word(queries))), 10).scoreDocs) {
            results.consume(documents.document(hit.doc));
        }
    }

    @TearDown
    public void close() throws IOException {
        requireNonNull(searcher).getIndexReader().close();
    }
}
