package io.hintio.internal.mount;

import static java.util.Objects.requireNonNull;

import io.hintio.core.ErrorClass;
import io.hintio.core.Info;
import io.hintio.core.Settings;
import io.hintio.core.internal.hints.HintFile;
import io.hintio.core.internal.hints.MergedHints;
import io.hintio.core.internal.hints.SiteHints;
import io.hintio.internal.runtime.BlockingPool;
import io.hintio.internal.runtime.Failures;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** The site's hints for one {@code HintIO}. The hint file is read when it is first needed, on the mount that holds it. */
public final class HintSource {
    private final Settings settings;
    private final Locator locator;
    private final BlockingPool pool;
    private final AtomicReference<@Nullable Mono<SiteHints>> firstReading = new AtomicReference<>();
    private final AtomicReference<@Nullable SiteHints> read = new AtomicReference<>();
    private volatile @Nullable SiteHints lastReceived;

    public HintSource(Settings settings, Locator locator, BlockingPool pool) {
        this.settings = settings;
        this.locator = locator;
        this.pool = pool;
    }

    /** The hints. Signals on any thread. */
    public Mono<SiteHints> get() {
        SiteHints known = read.get();
        return known != null
                ? Mono.just(known)
                : requireNonNull(firstReading.updateAndGet(old -> old != null ? old : readFirst()));
    }

    /** Reads the hint file again. If that fails, as under {@code HINTIO_STRICT}, the old hints stay. */
    public Mono<Void> reload() {
        return Mono.defer(this::load)
                .doOnNext(SiteHints::announceWarnings)
                .doOnNext(read::set)
                .then();
    }

    /** The hints of a file that another rank has read, with this process's variables. */
    public Mono<SiteHints> parse(HintFile file) {
        SiteHints known = lastReceived;
        return known != null && known.file().equals(file)
                ? Mono.just(known)
                : pool.call(() -> SiteHints.of(file, settings)).doOnNext(parsed -> lastReceived = parsed);
    }

    /** The hints of one file. Does not block. */
    public static MergedHints merge(SiteHints site, Location location, Info caller, Info group) {
        return site.merge(
                location.path().normalize().toString(),
                caller,
                group,
                location.fileSystem().defaultHints());
    }

    private Mono<SiteHints> readFirst() {
        // A reload may finish before this first reading, and its newer hints must stay. An error is not cached, so a
        // later open tries again.
        return Mono.defer(this::load)
                .doOnNext(loaded -> read.compareAndSet(null, loaded))
                .cacheInvalidateIf(loaded -> false);
    }

    private Mono<SiteHints> load() {
        return readConfiguration(settings.variable("ROMIO_HINTS").orElse(""), () -> SiteHints.read(settings));
    }

    /** Runs the blocking reading of a configuration file on the mount that holds it. The name may be empty. */
    public <T> Mono<T> readConfiguration(String name, Callable<T> reading) {
        Cancellation never = new Cancellation();
        // If the name cannot be located, the reading runs on the pool and gives its own warning about the name.
        return Mono.defer(() ->
                        name.isEmpty() ? Mono.<Location>empty() : locator.examineConfiguration(Path.of(name), never))
                .onErrorComplete(failure -> Failures.of(failure).errorClass() == ErrorClass.BAD_FILE)
                .flatMap(found -> found.mount().call(NameCall.CONFIGURATION, found.path(), never, reading))
                .switchIfEmpty(pool.call(reading));
    }
}
