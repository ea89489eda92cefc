package io.hintio.internal.file;

import io.hintio.spi.DriverFile;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The driver's handles on one file.
 *
 * @param path the name that they were opened by
 * @param buffered serves everything but aligned direct transfers
 * @param direct bypasses the page cache, if a hint asked for that and the storage agreed
 * @param readable whether they can read, which write sieving needs even in mode {@code WRITE}
 * @param refused the hints that this open could not honour, each with the reason
 */
public record Descriptors(
        Path path, DriverFile buffered, @Nullable DriverFile direct, boolean readable, Map<String, String> refused) {}
