package io.hintio.bench;

import io.hintio.HintIO;
import io.hintio.core.Mode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** A whole program that prints a file's first byte, with hintio or with the JDK alone, so that its start can be timed. */
public final class FirstByte {
    private FirstByte() {}

    public static void main(String[] arguments) throws IOException {
        ByteBuffer first = ByteBuffer.allocate(1);
        if (arguments[0].equals("hintio")) {
            HintIO.create()
                    .withFile(arguments[1], Mode.READ, file -> file.readFully(0, first))
                    .block();
        } else {
            try (FileChannel channel = FileChannel.open(Path.of(arguments[1]))) {
                channel.read(first);
            }
        }
        System.out.println(first.get(0));
    }
}
