package io.hintio;

import static java.util.Objects.requireNonNull;

import io.hintio.core.ComponentInfo;
import io.hintio.core.DeviceReport;
import io.hintio.core.HintIOException;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Modes;
import io.hintio.core.SettingValue;
import io.hintio.core.Settings;
import io.hintio.core.Stats;
import io.hintio.core.spi.Component;
import io.hintio.group.Group;
import io.hintio.internal.file.Counters;
import io.hintio.internal.mount.FileName;
import io.hintio.internal.reactive.Adapter;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.HostLibraries;
import io.hintio.internal.threads.BlockingPool;
import io.hintio.internal.threads.Waiting;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Opens files under the site's hints, and offers the calls of {@link Names}, such as stat, list and rename. Make one
 * for the life of a program and share it between threads.
 *
 * <pre>{@code
 * try (HintIO io = HintIO.create()) {
 *     long bytes = io.withFile("/scratch/run.dat", Mode.READ,
 *             file -> file.scan(ByteBuffer::remaining).reduce(0L, Long::sum)).block();
 * }
 * }</pre>
 *
 * <p>Unless a method says otherwise, every {@code Mono} and {@code Flux} here behaves as follows.
 *
 * <ul>
 *   <li><b>Work starts</b> at subscription, and a second subscription does the work again.
 *   <li><b>Signals</b> come on an event loop, so a subscriber must not block. A subscriber that runs on one of this
 *       instance's loops is signalled on that loop, with its Vert.x context. Other subscribers are spread over the
 *       loops in turn. An open file keeps the loop that its open was given. There are two exceptions: the failure of
 *       this instance to start, and a value that was ready before the subscriber requested it, are signalled on the
 *       calling thread.
 *   <li><b>An error</b> is a {@link HintIOException}, or whatever a function of the caller's threw.
 *   <li><b>Cancel</b> stops the signals and withdraws the calls that the storage has not begun.
 * </ul>
 *
 * <p>A file's name is a {@code Path} or a string. A string may start with a file system's name and a colon, as in
 * {@code nfs:/data/a}. It is not a URI: any other colon is part of the file's name. A name with the prefix
 * {@code local:} is on one of this node's own drives, which the device maps choose. When a group opens such a name,
 * each rank gives its own name and gets a file of its own.
 */
public final class HintIO extends Names implements AutoCloseable {
    private final CompletableFuture<Instance> instance;
    private final BlockingNames blocking = new BlockingNames(this);

    /** Made on demand, so that a program that only blocks loads neither Reactor nor Vert.x. */
    private final AtomicReference<@Nullable Reactive> reactive = new AtomicReference<>();

    private HintIO(CompletableFuture<Instance> instance) {
        this.instance = instance;
    }

    /** An instance set up by the environment, whose own event loops start at its first reactive call. See {@link Builder#build}. */
    public static HintIO create() {
        return builder().build();
    }

    /** An instance on an application's Vert.x, with any transport. Closing that Vert.x closes this too. */
    public static HintIO create(Vertx vertx) {
        return builder().vertx(vertx).build();
    }

    /** For settings or components that come from code. */
    public static Builder builder() {
        return new Builder();
    }

    /** As {@link #withFile(String, Modes, Info, Function)}, with the site's hints alone. */
    public <T> Mono<T> withFile(
            String path, Modes mode, Function<? super ParallelFile, ? extends Mono<? extends T>> work) {
        return reactive()
                .<T>withFile(null, FileName.of(path), mode, Info.empty(), work)
                .singleOrEmpty();
    }

    /**
     * Opens a file, does the work and closes the file, signalling the result after the close. The function is called on
     * the file's loop, so it must not block. If the work fails or is cancelled, the file is closed as by
     * {@link ParallelFile#abort}.
     *
     * @param info the caller's hints, which override those of every other source
     */
    public <T> Mono<T> withFile(
            String path, Modes mode, Info info, Function<? super ParallelFile, ? extends Mono<? extends T>> work) {
        return reactive().<T>withFile(null, FileName.of(path), mode, info, work).singleOrEmpty();
    }

    /** As {@link #withFileMany(String, Modes, Info, Function)}, with the site's hints alone. */
    public <T> Flux<T> withFileMany(
            String path, Modes mode, Function<? super ParallelFile, ? extends Publisher<? extends T>> work) {
        return reactive().withFile(null, FileName.of(path), mode, Info.empty(), work);
    }

    /**
     * As {@link #withFile(String, Modes, Info, Function)} for work with many results, which are passed on as they come,
     * on the work's thread. Only the completion follows the close. Operators such as {@code next} and {@code take}
     * cancel, so in mode {@code REPLACE} they leave the old file.
     */
    public <T> Flux<T> withFileMany(
            String path, Modes mode, Info info, Function<? super ParallelFile, ? extends Publisher<? extends T>> work) {
        return reactive().withFile(null, FileName.of(path), mode, info, work);
    }

    /** As {@link #withFile(Group, String, Modes, Info, Function)}, with the group's and the site's hints alone. */
    public <T> Mono<T> withFile(
            Group group, String path, Modes mode, Function<? super ParallelFile, ? extends Mono<? extends T>> work) {
        return reactive()
                .<T>withFile(group, FileName.of(path), mode, Info.empty(), work)
                .singleOrEmpty();
    }

    /**
     * As {@link #withFile(String, Modes, Info, Function)} for a file that all ranks of a group share; see
     * {@link #open(Group, String, Modes, Info)}. If one rank's work fails or is cancelled, the others' next collective
     * call on the file fails. A cancel while the work is in a collective call breaks the group, but a cancel during the
     * open or the close does not.
     */
    public <T> Mono<T> withFile(
            Group group,
            String path,
            Modes mode,
            Info info,
            Function<? super ParallelFile, ? extends Mono<? extends T>> work) {
        return reactive()
                .<T>withFile(group, FileName.of(path), mode, info, work)
                .singleOrEmpty();
    }

    /** As {@link #withFileMany(Group, String, Modes, Info, Function)}, with the group's and the site's hints alone. */
    public <T> Flux<T> withFileMany(
            Group group,
            String path,
            Modes mode,
            Function<? super ParallelFile, ? extends Publisher<? extends T>> work) {
        return reactive().withFile(group, FileName.of(path), mode, Info.empty(), work);
    }

    /**
     * As {@link #withFile(Group, String, Modes, Info, Function)}, with results as from {@link #withFileMany(String,
     * Modes, Info, Function)}.
     */
    public <T> Flux<T> withFileMany(
            Group group,
            String path,
            Modes mode,
            Info info,
            Function<? super ParallelFile, ? extends Publisher<? extends T>> work) {
        return reactive().withFile(group, FileName.of(path), mode, info, work);
    }

    /** As {@link #open(String, Modes, Info)}, with the site's hints alone. */
    public Mono<ParallelFile> open(String path, Modes mode) {
        return reactive().open(null, FileName.of(path), mode, Info.empty());
    }

    /**
     * Opens a file, which the subscriber must close. If the subscriber cancels before it has received the file, hintio
     * closes the file as by {@link ParallelFile#abort}. If an operator drops the file, that happens when it is garbage
     * collected.
     *
     * @param info the caller's hints, which override those of every other source
     */
    public Mono<ParallelFile> open(String path, Modes mode, Info info) {
        return reactive().open(null, FileName.of(path), mode, info);
    }

    /** As {@link #open(Group, String, Modes, Info)}, with the group's and the site's hints alone. */
    public Mono<ParallelFile> open(Group group, String path, Modes mode) {
        return reactive().open(group, FileName.of(path), mode, Info.empty());
    }

    /**
     * Opens one file on all ranks of a group. Collective: if it fails on one rank it fails on all, with {@code NOT_SAME}
     * if they disagree on the file's name, the modes or a hint that must agree. Only rank 0 reads the hint file. If the
     * subscriber cancels, the open still runs and this rank gives the file up, as by {@link ParallelFile#abort}.
     */
    public Mono<ParallelFile> open(Group group, String path, Modes mode, Info info) {
        return reactive().open(group, FileName.of(path), mode, info);
    }

    /** As {@link #withFile(String, Modes, Function)}, for a {@code Path}. */
    public <T> Mono<T> withFile(
            Path path, Modes mode, Function<? super ParallelFile, ? extends Mono<? extends T>> work) {
        return reactive()
                .<T>withFile(null, FileName.of(path), mode, Info.empty(), work)
                .singleOrEmpty();
    }

    /** As {@link #withFileMany(String, Modes, Function)}, for a {@code Path}. */
    public <T> Flux<T> withFileMany(
            Path path, Modes mode, Function<? super ParallelFile, ? extends Publisher<? extends T>> work) {
        return reactive().withFile(null, FileName.of(path), mode, Info.empty(), work);
    }

    /** As {@link #open(String, Modes)}, for a {@code Path}. */
    public Mono<ParallelFile> open(Path path, Modes mode) {
        return reactive().open(null, FileName.of(path), mode, Info.empty());
    }

    /** As {@link #withFile(String, Modes, Info, Function)}, for a {@code Path}. */
    public <T> Mono<T> withFile(
            Path path, Modes mode, Info info, Function<? super ParallelFile, ? extends Mono<? extends T>> work) {
        return reactive().<T>withFile(null, FileName.of(path), mode, info, work).singleOrEmpty();
    }

    /** As {@link #withFileMany(String, Modes, Info, Function)}, for a {@code Path}. */
    public <T> Flux<T> withFileMany(
            Path path, Modes mode, Info info, Function<? super ParallelFile, ? extends Publisher<? extends T>> work) {
        return reactive().withFile(null, FileName.of(path), mode, info, work);
    }

    /** As {@link #open(String, Modes, Info)}, for a {@code Path}. */
    public Mono<ParallelFile> open(Path path, Modes mode, Info info) {
        return reactive().open(null, FileName.of(path), mode, info);
    }

    /** As {@link #withFile(Group, String, Modes, Function)}, for a {@code Path}. */
    public <T> Mono<T> withFile(
            Group group, Path path, Modes mode, Function<? super ParallelFile, ? extends Mono<? extends T>> work) {
        return reactive()
                .<T>withFile(group, FileName.of(path), mode, Info.empty(), work)
                .singleOrEmpty();
    }

    /** As {@link #withFileMany(Group, String, Modes, Function)}, for a {@code Path}. */
    public <T> Flux<T> withFileMany(
            Group group, Path path, Modes mode, Function<? super ParallelFile, ? extends Publisher<? extends T>> work) {
        return reactive().withFile(group, FileName.of(path), mode, Info.empty(), work);
    }

    /** As {@link #open(Group, String, Modes)}, for a {@code Path}. */
    public Mono<ParallelFile> open(Group group, Path path, Modes mode) {
        return reactive().open(group, FileName.of(path), mode, Info.empty());
    }

    /** As {@link #withFile(Group, String, Modes, Info, Function)}, for a {@code Path}. */
    public <T> Mono<T> withFile(
            Group group,
            Path path,
            Modes mode,
            Info info,
            Function<? super ParallelFile, ? extends Mono<? extends T>> work) {
        return reactive()
                .<T>withFile(group, FileName.of(path), mode, info, work)
                .singleOrEmpty();
    }

    /** As {@link #withFileMany(Group, String, Modes, Info, Function)}, for a {@code Path}. */
    public <T> Flux<T> withFileMany(
            Group group,
            Path path,
            Modes mode,
            Info info,
            Function<? super ParallelFile, ? extends Publisher<? extends T>> work) {
        return reactive().withFile(group, FileName.of(path), mode, info, work);
    }

    /** As {@link #open(Group, String, Modes, Info)}, for a {@code Path}. */
    public Mono<ParallelFile> open(Group group, Path path, Modes mode, Info info) {
        return reactive().open(group, FileName.of(path), mode, info);
    }

    /** Removes a file or a link. A directory is refused; see {@link #deleteTree(String)}. */
    public Mono<Void> delete(String path) {
        return reactive().call(NameMethod.delete(FileName.of(path)));
    }

    /** As {@link #delete(String)}. */
    public Mono<Void> delete(Path path) {
        return reactive().call(NameMethod.delete(FileName.of(path)));
    }

    /** As {@link #hints(String, Info)}, with the site's hints alone. */
    public Mono<Hints> hints(String path) {
        return hints(path, Info.empty());
    }

    /** The driver, file system and hints that an open of this path would get. The file and its directories need not exist. */
    public Mono<Hints> hints(String path, Info info) {
        return reactive().call(NameMethod.hints(FileName.of(path), info));
    }

    /** As {@link #hints(String)}. */
    public Mono<Hints> hints(Path path) {
        return hints(path, Info.empty());
    }

    /** As {@link #hints(String, Info)}. */
    public Mono<Hints> hints(Path path, Info info) {
        return reactive().call(NameMethod.hints(FileName.of(path), info));
    }

    /**
     * Gives the absolute path that a name stands for. A file system's prefix is removed, and a {@code local:} name
     * becomes a path on this process's device. A name on storage that the kernel has not mounted, such as
     * {@code cephfs:}, keeps its prefix; see {@link Names}. The file need not exist.
     */
    public Mono<Path> resolve(String path) {
        return reactive().call(NameMethod.resolve(FileName.of(path)));
    }

    /** As {@link #resolve(String)}. */
    public Mono<Path> resolve(Path path) {
        return reactive().call(NameMethod.resolve(FileName.of(path)));
    }

    /** Reads both device maps afresh, checks them, and tells what they mean for this process. */
    public Mono<DeviceReport> devices() {
        return reactive().call(NameMethod.devices());
    }

    /** Reads the hint file again, for files opened afterwards. Signals on any thread. */
    public Mono<Void> reloadHints() {
        return reactive().reloadHints();
    }

    /**
     * Describes the drivers and then the file systems, each in order of priority. A driver may have to load a library
     * to tell whether it is available, so a subscriber on an event loop is signalled on one of hintio's blocking
     * threads. Any other subscriber is signalled on its own thread or, while this instance is still starting in the
     * background, on the thread that starts it.
     */
    public Mono<List<ComponentInfo>> components() {
        return reactive().components();
    }

    /**
     * Gives every setting in force, with its help text. Signals on the subscriber's thread or, while this instance is
     * still starting in the background, on the thread that starts it.
     */
    public Mono<List<SettingValue>> settings() {
        return reactive().settings();
    }

    /** The calls about names for a program that blocks. */
    public BlockingNames blocking() {
        return blocking;
    }

    /**
     * Subscribes to a {@code Mono} and blocks until it ends. Unlike Reactor's {@code block()}, an interrupt does not end
     * the wait, so no file that the work opens is lost. The thread's interrupt flag stays set.
     *
     * @return the work's value, or null if it completes empty
     * @throws HintIOException if the work fails with one
     * @throws IllegalStateException on an event loop, which must not wait
     */
    public <T> @Nullable T await(Mono<T> work) {
        return Adapter.await(work);
    }

    /** The totals over every file so far. */
    public Stats stats() {
        Instance ready = instance.getNow(null);
        return ready != null ? ready.sessions.stats() : new Counters().snapshot(0, 0, 0, 0, List.of());
    }

    /**
     * Emits each mount once: first those that this instance has used already, and then each new one when it is first
     * used. A metrics exporter uses this to learn which mounts need meters. The counters in these elements are zero;
     * read the current ones from {@link #stats}. Signals on any thread, and completes when this instance is closed.
     */
    public Flux<Stats.Mount> mounts() {
        return reactive().mounts();
    }

    /**
     * Closes the files that are still open, as {@link ParallelFile#abort} does, and then stops the threads. It first
     * writes what {@link BlockingFile}s have gathered, and fails if one that was never closed has lost bytes. Signals
     * on a thread that is about to end; cancel does not stop it.
     */
    public Mono<Void> closeAsync() {
        return reactive().close();
    }

    /**
     * Waits for {@link #closeAsync}.
     *
     * @throws IllegalStateException on an event loop, which must not wait
     */
    @Override
    public void close() {
        if (Waiting.isForbidden()) {
            throw new IllegalStateException("HintIO.close() would block an event loop; use closeAsync()");
        }
        Instance ready = instance.exceptionally(neverStarted -> null).join();
        try {
            if (ready != null) {
                ready.closeUnlessStalled().join();
            }
        } catch (CompletionException failure) {
            throw Failures.of(failure);
        }
    }

    /** For a caller that may block. */
    Instance started() {
        return Waiting.join(instance);
    }

    @Override
    Reactive reactive() {
        if (reactive.get() == null) {
            reactive.compareAndSet(null, new Reactive(instance));
        }
        return requireNonNull(reactive.get());
    }

    /** Sets up a {@link HintIO}. */
    public static final class Builder {
        private final List<Component> components = new ArrayList<>();
        private Settings settings = Settings.fromEnvironment();
        private @Nullable Vertx vertx;

        private Builder() {}

        /** Uses these settings in place of the environment's. */
        public Builder settings(Settings settings) {
            this.settings = settings;
            return this;
        }

        /** Runs on an application's Vert.x. */
        public Builder vertx(Vertx vertx) {
            this.vertx = vertx;
            return this;
        }

        /** Adds a driver or a file system, in place of any of the same name on the class path. */
        public Builder component(Component component) {
            components.add(component);
            return this;
        }

        /**
         * Checks the settings and starts the drivers. On an event loop this happens in the background, since it loads
         * native libraries, and a failure is reported by each call instead.
         *
         * @throws HintIOException {@code CONFIGURATION} if a setting is wrong, or if Netty or Vert.x is too old
         */
        public HintIO build() {
            HostLibraries.require();
            Settings chosenSettings = settings;
            Vertx chosenVertx = vertx;
            List<Component> given = List.copyOf(components);
            if (!Waiting.isForbidden()) {
                return new HintIO(CompletableFuture.completedFuture(new Instance(chosenSettings, chosenVertx, given)));
            }
            return new HintIO(CompletableFuture.supplyAsync(
                    () -> new Instance(chosenSettings, chosenVertx, given),
                    task -> BlockingPool.newThread(task).start()));
        }
    }
}
