package io.hintio.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.netty.util.Version;
import java.io.IOException;
import java.io.InputStream;

/**
 * Checks the Netty and Vert.x on the class path, whose versions a framework may have chosen. It goes by their classes,
 * since a program that was packed into one jar may have lost the files that tell the versions.
 */
public final class HostLibraries {
    private static final ClassLoader LOADER = HostLibraries.class.getClassLoader();
    private static final String SINCE_NETTY_4_2 = "io/netty/channel/IoEventLoop.class";
    private static final String SINCE_VERTX_5 = "io/vertx/core/internal/ContextBuilder.class";
    private static final String UNKNOWN = "of an unknown version";

    private HostLibraries() {}

    /**
     * Call it before any class that uses those libraries, which could fail with a bare linkage error.
     *
     * @throws HintIOException {@code CONFIGURATION} if either is too old
     */
    public static void require() {
        // The classes are only looked for, since a program that blocks never needs them loaded.
        if (LOADER.getResource(SINCE_NETTY_4_2) == null || LOADER.getResource(SINCE_VERTX_5) == null) {
            String reason = "hintio needs Netty 4.2 and Vert.x 5, but this program has Netty "
                    + nettyVersion() + " and Vert.x " + vertxVersion()
                    + "; depend on io.hintio:hintio-standalone instead, which brings its own";
            throw new HintIOException(ErrorClass.CONFIGURATION, reason);
        }
    }

    private static String nettyVersion() {
        Version transport = Version.identify(LOADER).get("netty-transport");
        return transport == null ? UNKNOWN : transport.artifactVersion();
    }

    private static String vertxVersion() {
        try (InputStream text = LOADER.getResourceAsStream("META-INF/vertx/vertx-version.txt")) {
            return text == null ? UNKNOWN : new String(text.readAllBytes(), UTF_8).strip();
        } catch (IOException unreadable) {
            return UNKNOWN;
        }
    }
}
