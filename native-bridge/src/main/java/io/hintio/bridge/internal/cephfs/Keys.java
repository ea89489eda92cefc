package io.hintio.bridge.internal.cephfs;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Checks the form of the keys before the library reads them. The library logs a key that it cannot decode. If the key
 * only lacks a character, anyone who reads that log could work out the real one.
 */
final class Keys {
    private static final Pattern KEYRING_LINE = Pattern.compile(
            "^[ \\t]*key[ \\t]*=[ \\t]*[\"']?([^;#\\r\\n]*?)[\"']?[ \\t]*([;#].*)?$", Pattern.MULTILINE);

    /** A key is its cipher, the time of its creation, the length of the secret, and the secret. */
    private static final int LENGTH_OFFSET = 10;

    private static final int SECRET_OFFSET = 12;
    private static final int LEAST_SECRET_BYTES = 16;
    private static final Set<Integer> CIPHERS = Set.of(1, 2);

    private Keys() {}

    /** Blocks. */
    static void requireWellFormed(Configuration configuration) {
        String key = configuration.get("key");
        require(key.isEmpty() || isWellFormed(key), "the option key");
        ConfigurationFile.read(configuration.get("keyfile"))
                .filter(file -> !file.content().isEmpty())
                .ifPresent(file -> require(isWellFormed(file.content().replace("\n", "")), "the key file " + file));
        ConfigurationFile.firstOf(configuration.get("keyring")).ifPresent(keyring -> {
            keyring.requireAscii();
            Matcher line = KEYRING_LINE.matcher(keyring.content());
            while (line.find()) {
                require(isWellFormed(line.group(1)), "the keyring " + keyring);
            }
        });
    }

    /** Where the client's key comes from, in words. */
    static String source(Configuration configuration) {
        if (!configuration.get("key").isEmpty()) {
            return "the option key";
        }
        String keyFile = configuration.get("keyfile");
        return keyFile.isEmpty()
                ? ConfigurationFile.firstOf(configuration.get("keyring"))
                        .map(found -> "the keyring " + found
                                + (found.lacksLastLineEnd() ? ", whose last line has no line end" : ""))
                        .orElse("no readable keyring at " + configuration.get("keyring"))
                : "the key file " + keyFile;
    }

    private static boolean isWellFormed(String key) {
        try {
            ByteBuffer bytes = ByteBuffer.wrap(Base64.getDecoder().decode(key)).order(ByteOrder.LITTLE_ENDIAN);
            return key.length() % 4 == 0
                    && bytes.limit() >= SECRET_OFFSET + LEAST_SECRET_BYTES
                    && CIPHERS.contains((int) bytes.getShort(0))
                    && bytes.getShort(LENGTH_OFFSET) == bytes.limit() - SECRET_OFFSET;
        } catch (IllegalArgumentException notBase64) {
            return false;
        }
    }

    private static void require(boolean wellFormed, String source) {
        if (!wellFormed) {
            throw new HintIOException(
                    ErrorClass.CONFIGURATION,
                    source + " holds a damaged Ceph key: a character is missing, spare or wrong");
        }
    }
}
