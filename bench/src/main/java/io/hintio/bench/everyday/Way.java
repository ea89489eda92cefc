package io.hintio.bench.everyday;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** One library's way to write files, and to read them. */
interface Way {
    /** The files' directory exists. */
    void write(List<Path> files, long bytesEach) throws IOException;

    /** Gives the bytes of all files together. */
    long read(List<Path> files) throws IOException;
}
