package io.hintio.internal.mount;

import io.hintio.core.HintIOException;
import io.hintio.core.Settings;
import io.hintio.core.Stats;
import io.hintio.core.internal.text.Logs;
import io.hintio.core.internal.text.Printable;
import io.hintio.internal.nio.NioVolumes;
import io.hintio.internal.runtime.EngineSettings;
import io.hintio.internal.runtime.Platform;
import io.hintio.internal.threads.BlockingPool;
import io.hintio.spi.FileSystemType;
import io.hintio.spi.Volume;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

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
    private static final long LATE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final Limits limits;
    private final SiteTrust siteTrust;
    private final Duration lockTimeout;
    private final @Nullable Platform platform;
    private final Platform.@Nullable MountWatch watch;
    private final MountQueue pipeQueue;

    /** The mounts that have been used and are still there or still busy. */
    private final Map<MountEntry, Mount> used = new ConcurrentHashMap<>();

    private final Map<Key, MountCounters> counters = new ConcurrentHashMap<>();
    /** For work that reads only the kernel's tables, or waits for a configuration file. */
    private final MountQueue ownQueue;

    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, BlockingPool::newThread);

    // Guarded by listeners.
    private final List<Listener> listeners = new ArrayList<>();
    private final List<Stats.Mount> announced = new ArrayList<>();
    private boolean closed;

    private volatile Table table;
    private volatile long checkedAt = System.nanoTime();

    /** How often the kernel has reported a change, and how many of those the table has. */
    private final AtomicLong changes = new AtomicLong();

    private volatile long changesRead;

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
        this.platform = platform;
        this.pipeQueue = new MountQueue("of pipes", limits.forPipes());
        this.ownQueue = newQueue("of configuration");
        this.watch = platform == null ? null : platform.watchMounts();
        this.table = readTable();
        timer.setRemoveOnCancelPolicy(true);
    }

    SiteTrust siteTrust() {
        return siteTrust;
    }

    Duration lockTimeout() {
        return lockTimeout;
    }

    /** A queue for methods that {@linkplain Caller#settleOn call several mounts}. */
    public MountQueue newQueue(String name) {
        return new MountQueue(name, limits);
    }

    MountQueue ownQueue() {
        return ownQueue;
    }

    /** The thread for short tasks that are due later. */
    public ScheduledExecutorService timer() {
        return timer;
    }

    Duration stallTimeout() {
        return limits.stallTimeout();
    }

    /** Starts to look for stalls. {@code onLateCall} runs when a call with a path has been in flight for a while. */
    void startWatching(Runnable onLateCall) {
        timer.scheduleWithFixedDelay(() -> checkForLateCalls(onLateCall), LATE_NANOS, LATE_NANOS, TimeUnit.NANOSECONDS);
        if (!limits.stallTimeout().isZero()) {
            long period = Math.max(limits.stallTimeout().toNanos() / CHECKS_PER_TIMEOUT, ASK_EVERY_NANOS);
            timer.scheduleWithFixedDelay(this::checkForStalls, period, period, TimeUnit.NANOSECONDS);
        }
    }

    private void checkForLateCalls(Runnable onLateCall) {
        for (Mount mount : used.values()) {
            if (mount.queue().hasNewLateCall()) {
                onLateCall.run();
            }
        }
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
    Table tableIfCurrent(long now) {
        if (now - checkedAt > (watch == null ? READ_EVERY_NANOS : ASK_EVERY_NANOS)) {
            check(now);
        }
        return changesRead == changes.get() ? table : null;
    }

    /**
     * Gives the table, after reading it again if it has changed. With {@code atOnce} it checks for a change now, even if
     * the last check was very recent.
     */
    Table currentTable(boolean atOnce, Caller caller) {
        if (atOnce) {
            check(System.nanoTime());
        }
        if (tableIfCurrent(System.nanoTime()) == null) {
            caller.requireThread(ownQueue);
            readAgain();
        }
        return table;
    }

    private void check(long now) {
        synchronized (changes) {
            if (watch == null || watch.hasChanged()) {
                changes.incrementAndGet();
            }
            checkedAt = now;
        }
    }

    private synchronized void readAgain() {
        long known = changes.get();
        if (changesRead == known) {
            return;
        }
        Table next = readTable();
        if (!next.byPoint.equals(table.byPoint)) {
            Set<MountEntry> listed = Set.copyOf(next.byPoint.values());
            used.values()
                    .removeIf(mount -> mount.entry().id() >= 0
                            && !listed.contains(mount.entry())
                            && mount.queue().isIdle());
            table = next;
        }
        changesRead = known;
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

            announce(fresh.snapshot(key.point, key.type, 0, 0, false));
        }
        return used.computeIfAbsent(entry, absent -> new Mount(entry, this, limits, earlier != null ? earlier : fresh));
    }

    private void announce(Stats.Mount mount) {
        synchronized (listeners) {
            announced.add(mount);
            List.copyOf(listeners).forEach(listener -> listener.inUse(mount));
        }
    }

    /** Hears of each mount point once, as it comes into use. It must not block. */
    public interface Listener {
        void inUse(Stats.Mount mount);

        void closed();
    }

    /** Tells the listener of the mounts so far and of later ones, until the returned task is run. */
    public Runnable listen(Listener listener) {
        synchronized (listeners) {
            listeners.add(listener);
            List.copyOf(announced).forEach(listener::inUse);
            if (closed) {
                listener.closed();
            }
        }
        return () -> {
            synchronized (listeners) {
                listeners.remove(listener);
            }
        };
    }

    /** Blocks, and touches the storage. */
    Volume statfs(Path point) throws IOException {
        return platform != null ? platform.volumeOf(point) : NioVolumes.volumeOf(point);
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
            long read = 0;
            long written = 0;
            for (Map.Entry<Mount, long[]> open : bytesOfOpenFiles.entrySet()) {
                if (Key.of(open.getKey().entry()).equals(key)) {
                    read += open.getValue()[0];
                    written += open.getValue()[1];
                }
            }
            boolean stalled = used.values().stream()
                    .anyMatch(mount ->
                            mount.queue().isStalled() && Key.of(mount.entry()).equals(key));
            all.add(counted.snapshot(key.point, key.type, read, written, stalled));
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
        synchronized (listeners) {
            closed = true;
            List.copyOf(listeners).forEach(Listener::closed);
        }
        timer.shutdownNow();
        if (watch != null) {
            watch.close();
        }
    }
}
