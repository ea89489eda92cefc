package io.hintio.bench.everyday;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;

/** The JDK's buffered streams, on the paths of some provider. */
class NioWay extends BlockingWay {
    private static final int BUFFER_BYTES = 128 << 10;

    private final UnaryOperator<Path> onProvider;

    NioWay(UnaryOperator<Path> onProvider) {
        this.onProvider = onProvider;
    }

    @Override
    OutputStream create(Path file) throws IOException {
        return new BufferedOutputStream(Files.newOutputStream(onProvider.apply(file)), BUFFER_BYTES);
    }

    @Override
    InputStream open(Path file) throws IOException {
        return new BufferedInputStream(Files.newInputStream(onProvider.apply(file)), BUFFER_BYTES);
    }
}
