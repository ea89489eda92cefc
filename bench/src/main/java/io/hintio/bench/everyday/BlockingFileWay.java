package io.hintio.bench.everyday;

import io.hintio.BlockingFile;
import io.hintio.HintIO;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import io.hintio.core.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;

/** {@link BlockingFile}, with its own buffers. */
final class BlockingFileWay extends BlockingWay {
    private final HintIO io;
    private final Function<Path, String> naming;
    private final Modes writing;
    private final Info info;

    private BlockingFileWay(HintIO io, Function<Path, String> naming, Modes writing, Info info) {
        this.io = io;
        this.naming = naming;
        this.writing = writing;
        this.info = info;
    }

    static Way plain() {
        return new BlockingFileWay(HintIO.create(), Path::toString, Mode.WRITE.and(Mode.CREATE), Info.empty());
    }

    /** The devices are the two directories that a {@link MirrorWay} would use. */
    static Way withPartnerCopies(Path home) throws IOException {
        Path device = Files.createDirectories(home.resolve(Everyday.DEVICE));
        Path partner = Files.createDirectories(home.resolve(Everyday.PARTNER));
        Path local = Files.writeString(device.resolve("local.map"), "*:* " + device);
        Path pairs = Files.writeString(device.resolve("pairs.map"), "*:" + device + " *:" + partner);
        Settings settings = Settings.fromEnvironment()
                .with("HINTIO_LOCAL_DEVICES", local.toString())
                .with("HINTIO_REMOTE_DEVICES", pairs.toString());
        return new BlockingFileWay(
                HintIO.builder().settings(settings).build(),
                file -> "local:" + MirrorWay.nameOnDevice(file),
                Mode.WRITE.and(Mode.REPLACE),
                Info.of("hintio_partner_copy", "enable"));
    }

    @Override
    OutputStream create(Path path) {
        BlockingFile file = BlockingFile.open(io, naming.apply(path), writing, info);
        return new OutputStream() {
            private long position;

            @Override
            public void write(int value) {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int from, int length) {
                file.write(position, ByteBuffer.wrap(bytes, from, length));
                position += length;
            }

            @Override
            public void close() {
                file.close();
            }
        };
    }

    @Override
    InputStream open(Path path) {
        BlockingFile file = BlockingFile.open(io, naming.apply(path), Mode.READ, info);
        return new InputStream() {
            private long position;

            @Override
            public int read() {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] bytes, int from, int length) {
                int count = Math.max(0, file.read(position, ByteBuffer.wrap(bytes, from, length)));
                position += count;
                return count == 0 ? -1 : count;
            }

            @Override
            public void close() {
                file.close();
            }
        };
    }
}
