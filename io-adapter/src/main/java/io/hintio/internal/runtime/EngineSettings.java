package io.hintio.internal.runtime;

import io.hintio.core.Setting;
import io.hintio.core.internal.select.AllowList;
import java.time.Duration;
import java.util.List;

/** The general settings of the adapter layer. */
public final class EngineSettings {
    public static final Setting<AllowList> DRIVERS =
            AllowList.setting("DRIVERS", "The drivers that may serve: a,b for only these, ^a,b for all but these.");
    public static final Setting<AllowList> FILESYSTEMS =
            AllowList.setting("FILESYSTEMS", "The file systems that may serve, in the same form.");
    public static final Setting<Integer> QUEUE_DEPTH = Setting.integer(
            "QUEUE_DEPTH", 64, 1, 4096, "The most calls in flight for one file, and calls about names for one mount.");
    public static final Setting<Integer> MAX_QUEUED = Setting.integer(
            "MAX_QUEUED",
            131_072,
            1,
            Integer.MAX_VALUE,
            "The most unfinished operations of one file, and calls about names on one mount. More fail as OVERLOADED.");
    public static final Setting<Integer> THREADS = Setting.integer(
            "THREADS",
            256,
            1,
            4096,
            "The threads that the mounts share for calls that block. One mount takes at most half.");
    public static final Setting<Integer> EVENT_LOOPS = Setting.integer(
            "EVENT_LOOPS", 4, 1, 1024, "The event loops of a Vert.x that hintio creates; at most one per processor.");
    public static final Setting<Long> POOL_SIZE = Setting.size(
            "POOL_SIZE",
            256L << 20,
            0,
            1L << 40,
            "The memory that is held for callers; at most a quarter of the JVM's limit on heap or direct memory.");
    public static final Setting<Duration> LOCK_TIMEOUT = Setting.duration(
            "LOCK_TIMEOUT", Duration.ofMinutes(5), "How long an operation retries a byte-range lock before it fails.");

    public static final Setting<Duration> STALL_TIMEOUT = Setting.duration(
            "STALL_TIMEOUT",
            Duration.ofMinutes(1),
            "How long a mount may end none of its calls before it counts as stalled; 0 is for ever.");
    public static final Setting<OnStall> ON_STALL =
            Setting.choice("ON_STALL", OnStall.WAIT, "Whether new calls to a stalled mount wait or fail at once.");

    public static final List<Setting<?>> ALL = List.of(
            DRIVERS,
            FILESYSTEMS,
            QUEUE_DEPTH,
            MAX_QUEUED,
            THREADS,
            EVENT_LOOPS,
            POOL_SIZE,
            LOCK_TIMEOUT,
            STALL_TIMEOUT,
            ON_STALL);

    /** What becomes of a new call to a stalled mount. */
    public enum OnStall {
        WAIT,
        FAIL
    }

    private EngineSettings() {}
}
