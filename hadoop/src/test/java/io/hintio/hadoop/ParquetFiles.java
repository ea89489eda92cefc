package io.hintio.hadoop;

import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.bytes.ByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.hadoop.util.HadoopOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** A table of 40 columns of longs, of which a query reads five. Parquet itself opens the files. */
final class ParquetFiles {
    private static final int COLUMNS = 40;
    private static final int QUERIED_EVERY = 8;
    private static final MessageType TABLE = schema(1);
    private static final MessageType QUERY = schema(QUERIED_EVERY);

    private ParquetFiles() {}

    static void write(FileSystem fs, Path path, int rows) throws IOException {
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(
                        HadoopOutputFile.fromPath(on(fs, path), fs.getConf()))
                .withConf(fs.getConf())
                .withType(TABLE)
                .withDictionaryEncoding(false)
                .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
                .withRowGroupSize(32L << 20)
                .build()) {
            for (int row = 0; row < rows; row++) {
                Group group = new SimpleGroup(TABLE);
                for (int column = 0; column < COLUMNS; column++) {
                    group.add(column, value(row, column));
                }
                writer.write(group);
            }
        }
    }

    /** The sum of the queried columns, fetched by vectored reads. */
    static long sum(FileSystem fs, Path path, ByteBufferAllocator allocator) throws IOException {
        ParquetReadOptions options = HadoopReadOptions.builder(fs.getConf())
                .withUseHadoopVectoredIo(true)
                .withAllocator(allocator)
                .build();
        long sum = 0;
        try (ParquetFileReader reader =
                ParquetFileReader.open(HadoopInputFile.fromPath(on(fs, path), fs.getConf()), options)) {
            reader.setRequestedSchema(QUERY);
            for (PageReadStore next = reader.readNextRowGroup(); next != null; next = reader.readNextRowGroup()) {
                try (PageReadStore pages = next) {
                    ColumnReadStoreImpl store = new ColumnReadStoreImpl(
                            pages,
                            new GroupRecordConverter(QUERY).getRootConverter(),
                            QUERY,
                            reader.getFileMetaData().getCreatedBy());
                    for (ColumnDescriptor column : QUERY.getColumns()) {
                        ColumnReader values = store.getColumnReader(column);
                        for (long row = 0; row < pages.getRowCount(); row++) {
                            sum += values.getLong();
                            values.consume();
                        }
                    }
                }
            }
        }
        return sum;
    }

    static long expectedSum(int rows) {
        return IntStream.range(0, rows)
                .mapToLong(row -> columns(QUERIED_EVERY)
                        .mapToLong(column -> value(row, column))
                        .sum())
                .sum();
    }

    /** Parquet asks the path for its file system, and Hadoop's cache has room for only one under file://. */
    private static Path on(FileSystem fs, Path path) {
        return new Path(path.toUri()) {
            @Override
            public FileSystem getFileSystem(Configuration conf) {
                return fs;
            }
        };
    }

    private static long value(int row, int column) {
        return (row * (long) COLUMNS + column) * 0x9E3779B97F4A7C15L;
    }

    private static IntStream columns(int every) {
        return IntStream.range(0, COLUMNS).filter(column -> column % every == 0);
    }

    private static MessageType schema(int every) {
        return MessageTypeParser.parseMessageType(columns(every)
                .mapToObj(column -> "required int64 c" + column + ";")
                .collect(Collectors.joining(" ", "message table { ", " }")));
    }
}
