package io.hintio;

import io.hintio.core.Info;
import io.hintio.core.internal.hints.SiteHints;
import io.hintio.core.internal.text.Logs;
import io.hintio.core.spi.UnavailableException;
import io.hintio.internal.runtime.Platform;
import io.hintio.internal.threads.BlockingPool;
import io.hintio.internal.threads.Waiting;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Loads the native code, and then the table of hints. In a new JVM those two take as long as all the rest of the start,
 * so another thread does them meanwhile, if one can be had.
 */
final class NativeCode implements Runnable {
    private final CompletableFuture<Optional<Platform>> loaded = new CompletableFuture<>();

    private NativeCode() {}

    static NativeCode beginLoading() {
        NativeCode code = new NativeCode();
        if (!BlockingPool.tryStart(code)) {
            code.run();
        }
        return code;
    }

    /** Empty if this machine has none that works. Blocks. */
    Optional<Platform> platform() {
        return Waiting.join(loaded);
    }

    @Override
    public void run() {
        try {
            loaded.complete(firstThatLoads());
        } catch (RuntimeException | Error failure) {
            loaded.completeExceptionally(failure);
        }
        SiteHints.NONE.merge("", Info.empty(), Info.empty(), Info.empty()).values();
    }

    private static Optional<Platform> firstThatLoads() {
        for (Platform platform : Services.of(Platform.class)) {
            try {
                platform.load();
                return Optional.of(platform);
            } catch (UnavailableException refusal) {
                // The drivers that need the same native code report this to the user.
                Logs.of(NativeCode.class).debug("No native platform services: {}", refusal.reason());
            }
        }
        return Optional.empty();
    }
}
