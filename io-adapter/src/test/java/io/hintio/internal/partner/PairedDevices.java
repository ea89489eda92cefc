package io.hintio.internal.partner;

import io.hintio.HintIO;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import io.hintio.core.Settings;
import io.hintio.testing.Fixtures;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A host called alpha whose device {@code own} is paired with its device {@code partner}. */
abstract class PairedDevices {
    static final Info COPY = Info.of("hintio_partner_copy", "enable");
    static final Info PLAIN = Info.empty();
    static final Modes REPLACE = Mode.WRITE.and(Mode.REPLACE);
    static final Modes REWRITE = Mode.WRITE.and(Mode.CREATE, Mode.TRUNCATE);
    static final byte[] OLD = Fixtures.randomBytes(2 * Digest.CHUNK_BYTES + 17, 1);
    static final byte[] NEW = Fixtures.randomBytes(2 * Digest.CHUNK_BYTES + 17, 2);

    @TempDir
    Path root;

    Path own;
    Path partner;
    HintIO io;

    private final PrintStream stderr = System.err;
    private final ByteArrayOutputStream log = new ByteArrayOutputStream();

    @BeforeEach
    void pairDevices() throws IOException {
        own = Files.createDirectory(root.resolve("own"));
        partner = Files.createDirectory(root.resolve("partner"));
        useMaps("alpha:* own", "alpha:own alpha:partner");
        System.setErr(new PrintStream(log, true));
    }

    @AfterEach
    void closeInstance() {
        System.setErr(stderr);
        io.close();
    }

    /** Starts afresh, since an instance reads the maps only once. */
    void useMaps(String local, String pairs, String... variables) throws IOException {
        Files.writeString(root.resolve("local.map"), local);
        Files.writeString(root.resolve("pairs.map"), pairs);
        if (io != null) {
            io.close();
        }
        Info all = Info.of(variables()).withAll(Info.of(variables));
        io = HintIO.builder().settings(Settings.of(all.asMap())).build();
    }

    Map<String, String> variables() {
        return Map.of(
                "HINTIO_HOSTNAME", "alpha.example.org",
                "HINTIO_LOCAL_DEVICES", root.resolve("local.map").toString(),
                "HINTIO_REMOTE_DEVICES", root.resolve("pairs.map").toString());
    }

    void write(String name, Modes mode, Info info, byte[] content) {
        io.withFile(name, mode, info, file -> file.write(0, ByteBuffer.wrap(content)))
                .block();
    }

    byte[] read(String name, Info info) {
        return Fixtures.joined(io.withFileMany(name, Mode.READ, info, file -> file.stream()));
    }

    /** What was logged since the last call. */
    String warnings() {
        String text = log.toString();
        log.reset();
        return text;
    }

    /** The files in one part of a device's reserved directory. */
    static List<Path> reservedFiles(Path device, String part) throws IOException {
        Path directory = device.resolve(".hintio").resolve(part);
        try (Stream<Path> files = Files.exists(directory) ? Files.list(directory) : Stream.empty()) {
            return files.toList();
        }
    }

    static void flipByte(Path file, int offset) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[Math.floorMod(offset, bytes.length)] ^= 1;
        Files.write(file, bytes);
    }

    /** Removes the directory itself too. */
    static void wipe(Path device) throws IOException {
        try (Stream<Path> files = Files.walk(device)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
