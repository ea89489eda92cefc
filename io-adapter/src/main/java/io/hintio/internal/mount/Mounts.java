package io.hintio.internal.mount;

import io.hintio.core.HintIOException;
import io.hintio.core.Settings;
import io.hintio.core.Stats;
import io.hintio.core.internal.text.Logs;
import io.hintio.core.internal.text.Printable;
import io.hintio.internal.nio.NioVolumes;
import io.hintio.internal.runtime.BlockingPool;
import io.hintio.internal.runtime.EngineSettings;
import io.hintio.internal.runtime.Platform;
import io.hintio.spi.FileSystemType;
import io.hintio.spi.Volume;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** The mounts of one {@code HintIO}. It follows the kernel's table as that changes, and watches each mount for a stall. */
public final class Mounts {
    private static final Logger LOG = Logs.of(Mounts.class);

    /**
     * How often to check for a change of the table. Asking the kernel is one cheap call, so it is done often. Without
     * native code the whole table has to be read again, so that is done seldom.
     */
    private static final long ASK_EVERY_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private static final long READ_EVERY_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int CHECKS_PER_TIMEOUT = 8;

    private final Limits limits;
    private final SiteTrust siteTrust;
    private final Duration lockTimeout;
    private final BlockingPool pool;
    private final @Nullable Platform platform;
    private final Platform.@Nullable MountWatch watch;
    private final MountQueue pipeQueue;

    /** The mounts that have been used and are still there or still busy. */
    private final Map<MountEntry, Mount> used = new ConcurrentHashMap<>();

    private final Map<Key, MountCounters> counters = new ConcurrentHashMap<>();
    private final Sinks.Many<Stats.Mount> inUse = Sinks.many().replay().all();
    private volatile Table table;
    private volatile long checkedAt = System.nanoTime();
    private volatile @Nullable CompletableFuture<Void> reading;
    private volatile @Nullable Future<?> stallTimer;
    private volatile @Nullable Future<?> strayTimer;
    private volatile @Nullable StrayCalls strays;
    private volatile @Nullable CompletableFuture<Void> impatient;

    private record Key(String point, String type) {
        static Key of(MountEntry entry) {
            return new Key(entry.pointText(), entry.type());
        }

        // Written out, since linking a record's own equals and hashCode would slow the start of every program.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key that && point.equals(that.point) && type.equals(that.type);
        }

        @Override
        public int hashCode() {
            return point.hashCode();
        }
    }

    /** One state of the kernel's table. It is replaced only if it differs, so identity tells whether it has changed. */
    static final class Table {
        final Map<Path, MountEntry> byPoint = new HashMap<>();
        final Set<Long> devices = new HashSet<>();

        Table(List<MountEntry> entries) {
            for (MountEntry entry : entries) {
                devices.add(entry.deviceNumber());
                byPoint.put(entry.pointPath(), entry);
            }
        }
    }

    /** Reads the table. Blocks. */
    public Mounts(Settings settings, BlockingPool pool, @Nullable Platform platform) {
        this.limits = Limits.of(settings, pool);
        this.siteTrust = settings.get(SiteTrust.SETTING);
        this.lockTimeout = settings.get(EngineSettings.LOCK_TIMEOUT);
        this.pool = pool;
        this.platform = platform;
        this.pipeQueue = new MountQueue("of pipes", limits.forPipes());
        this.watch = platform == null ? null : platform.watchMounts();
        this.table = readTable();
    }

    SiteTrust siteTrust() {
        return siteTrust;
    }

    Duration lockTimeout() {
        return lockTimeout;
    }

    /** Starts the timers that look for stalls and for stray calls. */
    public void watchForStalls(EventLoop loop) {
        long often = StrayCalls.PERIOD.toNanos();
        strayTimer = loop.scheduleWithFixedDelay(this::checkForStrays, often, often, TimeUnit.NANOSECONDS);
        if (!limits.stallTimeout().isZero()) {
            long period = Math.max(limits.stallTimeout().toNanos() / CHECKS_PER_TIMEOUT, ASK_EVERY_NANOS);
            stallTimer = loop.scheduleWithFixedDelay(this::checkForStalls, period, period, TimeUnit.NANOSECONDS);
        }
    }

    void watchForStrays(StrayCalls finder) {
        strays = finder;
    }

    private void checkForStrays() {
        StrayCalls finder = strays;
        if (finder != null) {
            finder.check();
        }
    }

    /** The mounts in use whose paths the kernel resolves. */
    List<Mount> ofKernel() {
        return used.values().stream().filter(Mount::isMounted).toList();
    }

    private void checkForStalls() {
        long now = System.nanoTime();
        for (Mount mount : used.values()) {
            String warning = mount.queue().checkForStall(now);
            if (warning != null) {
                LOG.warn("{}", Printable.of(warning));
            }
            CompletableFuture<Void> waiting = impatient;
            HintIOException stall = mount.queue().stallFailure("closing goes on in the background");
            if (waiting != null && stall != null) {
                waiting.completeExceptionally(stall);
            }
        }
    }

    /**
     * Under {@code HINTIO_ON_STALL=fail}, fails this future as soon as any mount is found stalled. The close of the
     * {@code HintIO} uses it so that its caller does not wait for such a mount.
     */
    public void failOnStall(CompletableFuture<Void> closed) {
        impatient = closed;
    }

    /** The table, or null if it has to be read again first; see {@link #currentTable}. */
    @Nullable
    Table tableIfCurrent() {
        long now = System.nanoTime();
        if (now - checkedAt > (watch == null ? READ_EVERY_NANOS : ASK_EVERY_NANOS)) {
            check(now);
        }
        return reading == null ? table : null;
    }

    /**
     * Gives the table, after reading it again if it has changed. Signals on any thread. With {@code atOnce} it checks
     * for a change now, even if the last check was very recent.
     */
    Mono<Table> currentTable(boolean atOnce) {
        if (atOnce) {
            check(System.nanoTime());
        }
        Table known = tableIfCurrent();
        CompletableFuture<Void> read = reading;
        return known != null || read == null
                ? Mono.just(table)
                : Mono.fromFuture(read, true).then(Mono.fromSupplier(() -> table));
    }

    private synchronized void check(long now) {
        if (reading == null && (watch == null || watch.hasChanged())) {
            CompletableFuture<Void> read = new CompletableFuture<>();
            // This gets a thread of its own, since the pool's threads may all be waiting for storage that hangs.
            BlockingPool.newThread(() -> replaceTable(read)).start();
            reading = read;
        }
        checkedAt = now;
    }

    private void replaceTable(CompletableFuture<Void> read) {
        try {
            Table next = readTable();
            if (!next.byPoint.equals(table.byPoint)) {
                Set<MountEntry> listed = Set.copyOf(next.byPoint.values());
                used.values()
                        .removeIf(mount -> mount.entry().id() >= 0
                                && !listed.contains(mount.entry())
                                && mount.queue().isIdle());
                table = next;
            }
        } finally {
            synchronized (this) {
                reading = null;
            }
            read.complete(null);
        }
    }

    private static Table readTable() {
        try {
            return new Table(MountTable.read());
        } catch (IOException failure) {
            LOG.warn("The mount table cannot be read, so all storage is taken for one mount: {}", failure.toString());
            return new Table(List.of());
        }
    }

    /** The mount whose point is exactly this path, which must be free of links; otherwise null. */
    @Nullable
    Mount at(Path real) {
        MountEntry entry = table.byPoint.get(real);
        return entry == null ? null : mountOf(entry);
    }

    /**
     * As {@link #at}, but makes up a mount if the table has none for this path. The table may lack the root directory
     * in a chroot, and it is empty on systems other than Linux.
     */
    Mount ofPointOrRoot(Path root) {
        Mount listed = at(root);
        return listed != null ? listed : mountOf(MountEntry.unlisted(root.toString(), MountEntry.UNKNOWN_TYPE));
    }

    /** The mount that holds this path, which must be free of links. */
    Mount holding(Path real) {
        Path above = real;
        for (Path parent; at(above) == null && (parent = above.getParent()) != null; ) {
            above = parent;
        }
        return ofPointOrRoot(above);
    }

    /** The storage of a file system that only a driver can reach. */
    Mount ofUnmounted(FileSystemType type) {
        Mount mount = mountOf(MountEntry.unmounted(type.name()));
        if (!mount.isMeasured()) {
            mount.assumeVolume();
        }
        return mount;
    }

    /** Whether some mount is on the device with this number. */
    boolean hasDevice(long device) {
        return table.devices.contains(device);
    }

    private Mount mountOf(MountEntry entry) {
        Mount known = used.get(entry);
        if (known != null) {
            return known;
        }
        Key key = Key.of(entry);
        MountCounters fresh = new MountCounters();
        MountCounters earlier = counters.putIfAbsent(key, fresh);
        if (earlier == null) {

            announce(new Stats.Mount(key.point, key.type, 0, 0, fresh.nameCalls(), false));
        }
        return used.computeIfAbsent(entry, absent -> new Mount(entry, this, limits, earlier != null ? earlier : fresh));
    }

    private void announce(Stats.Mount mount) {
        synchronized (inUse) {
            inUse.tryEmitNext(mount);
        }
    }

    /** Each mount point once, as it comes into use. Subscribers must not block. */
    public Flux<Stats.Mount> inUse() {
        return inUse.asFlux();
    }

    /** Blocks, and touches the storage. */
    Volume statfs(Path point) throws IOException {
        return platform != null ? platform.volumeOf(point) : NioVolumes.volumeOf(point);
    }

    BlockingPool pool() {
        return pool;
    }

    MountQueue pipeQueue() {
        return pipeQueue;
    }

    /** The most calls about names that are worth handing to one mount at a time. */
    public int nameCallsInFlight() {
        return Math.min(limits.maxNameCalls(), limits.maxQueued());
    }

    /**
     * The counters of each mount that a path has led to or through. A mount's own counters cover only closed files, so
     * the argument supplies the bytes that open files have read (index 0) and written (index 1).
     */
    public List<Stats.Mount> stats(Map<Mount, long[]> bytesOfOpenFiles) {
        List<Stats.Mount> all = new ArrayList<>();
        counters.forEach((key, counted) -> {
            long read = counted.readBytes.sum();
            long written = counted.writtenBytes.sum();
            for (Map.Entry<Mount, long[]> open : bytesOfOpenFiles.entrySet()) {
                if (Key.of(open.getKey().entry()).equals(key)) {
                    read += open.getValue()[0];
                    written += open.getValue()[1];
                }
            }
            boolean stalled = used.values().stream()
                    .anyMatch(mount ->
                            mount.queue().isStalled() && Key.of(mount.entry()).equals(key));
            all.add(new Stats.Mount(key.point, key.type, read, written, counted.nameCalls(), stalled));
        });
        all.sort(Comparator.comparing(Stats.Mount::point).thenComparing(Stats.Mount::type));
        return all;
    }

    /** Whether the mount of these counters is known to answer without asking a server. */
    public boolean isLocal(Stats.Mount counted) {
        Key key = new Key(counted.point(), counted.type());
        return used.values().stream()
                .anyMatch(mount ->
                        Key.of(mount.entry()).equals(key) && mount.volume().isLocal());
    }

    /** Stops watching. */
    public void close() {
        synchronized (inUse) {
            inUse.tryEmitComplete();
        }
        for (Future<?> timer : Arrays.asList(stallTimer, strayTimer)) {
            if (timer != null) {
                timer.cancel(false);
            }
        }
        if (watch != null) {
            watch.close();
        }
    }
}
