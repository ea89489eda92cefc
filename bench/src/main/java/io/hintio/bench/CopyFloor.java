package io.hintio.bench;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** The least that a fresh JVM must do to copy a file so that no crash leaves part of it under its name. */
public final class CopyFloor {
    private CopyFloor() {}

    public static void main(String[] arguments) throws IOException {
        Path temporary = Path.of(arguments[1] + ".new");
        ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 20);
        try (FileChannel in = FileChannel.open(Path.of(arguments[0]));
                FileChannel out =
                        FileChannel.open(temporary, StandardOpenOption.WRITE, StandardOpenOption.CREATE_NEW)) {
            while (in.read(buffer.clear()) > 0) {
                for (buffer.flip(); buffer.hasRemaining(); ) {
                    out.write(buffer);
                }
            }
            out.force(true);
        }
        Files.move(temporary, Path.of(arguments[1]), StandardCopyOption.ATOMIC_MOVE);
    }
}
