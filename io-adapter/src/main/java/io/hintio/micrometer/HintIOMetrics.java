package io.hintio.micrometer;

import io.hintio.HintIO;
import io.hintio.core.Stats;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.BaseUnits;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * Publishes the totals of a {@link HintIO}: {@code new HintIOMetrics(io).bindTo(registry)}. The meters read {@link
 * HintIO#stats} when the registry asks, so they add nothing to the cost of an operation.
 */
public final class HintIOMetrics implements MeterBinder {
    /** The upper bounds of the request sizes, as powers of two: 256 bytes to 16 MiB in steps of 16. */
    private static final int[] SIZE_CLASSES = {8, 12, 16, 20, 24};

    private final HintIO io;
    private final Tags tags;

    /** Meters without tags of their own. */
    public HintIOMetrics(HintIO io) {
        this(io, Tags.empty());
    }

    /** Meters with these tags, which tell several instances in one registry apart. */
    public HintIOMetrics(HintIO io, Iterable<Tag> tags) {
        this.io = io;
        this.tags = Tags.of(tags);
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        bindDirection(registry, tags.and("direction", "read"), Stats::reads);
        bindDirection(registry, tags.and("direction", "write"), Stats::writes);
        io.mounts().onErrorComplete().subscribe(mount -> bindMount(registry, mount));
        counter("syncs", "Sync calls made to the driver", Stats::syncs).register(registry);
        counter("locks", "Byte-range locks taken", Stats::locks).register(registry);
        counter("opens", "Files opened", Stats::opens).register(registry);
        gauge("files.open", "Files open now", Stats::openFiles).register(registry);
        gauge("operations.pending", "Operations queued or in flight", Stats::pendingOperations)
                .register(registry);
        gauge("buffers.lent", "Pooled memory that operations hold", Stats::lentBufferBytes)
                .baseUnit(BaseUnits.BYTES)
                .register(registry);
    }

    private void bindDirection(MeterRegistry registry, Tags direction, Function<Stats, Stats.Transfers> side) {
        counter(
                        "requests",
                        "Reads or writes asked for",
                        stats -> side.apply(stats).requests())
                .tags(direction)
                .register(registry);
        counter("requested", "Bytes asked for", stats -> side.apply(stats).requestedBytes())
                .tags(direction)
                .baseUnit(BaseUnits.BYTES)
                .register(registry);
        counter(
                        "moved",
                        "Bytes that the driver moved",
                        stats -> side.apply(stats).movedBytes())
                .tags(direction)
                .baseUnit(BaseUnits.BYTES)
                .register(registry);
        for (int sizeClass : SIZE_CLASSES) {
            counter(
                            "requests.sized",
                            "Requests of at most so many bytes",
                            stats -> atMost(side.apply(stats), sizeClass))
                    .tags(direction.and("le", Long.toString(1L << sizeClass)))
                    .register(registry);
        }
        counter("calls", "Calls made to the driver", stats -> side.apply(stats).calls())
                .tags(direction)
                .register(registry);
        FunctionCounter.builder(
                        "hintio.busy",
                        io,
                        source -> side.apply(source.stats()).time().toNanos() / 1e9)
                .description("Time with a call in flight")
                .tags(direction)
                .baseUnit("seconds")
                .register(registry);
    }

    private void bindMount(MeterRegistry registry, Stats.Mount mount) {
        Tags own = Tags.of("mount", mount.point(), "type", mount.type());
        for (String kind : mount.nameCalls().keySet()) {
            counter(
                            "mount.names",
                            "Calls about names",
                            of(mount, now -> now.nameCalls().getOrDefault(kind, 0L)))
                    .tags(own.and("call", kind))
                    .register(registry);
        }
        Map.<String, ToLongFunction<Stats.Mount>>of("read", Stats.Mount::readBytes, "write", Stats.Mount::writtenBytes)
                .forEach((direction, bytes) -> counter("mount.moved", "Bytes that the drivers moved", of(mount, bytes))
                        .tags(own.and("direction", direction))
                        .baseUnit(BaseUnits.BYTES)
                        .register(registry));
        gauge(
                        "mount.stalled",
                        "1 while no call has ended for HINTIO_STALL_TIMEOUT",
                        of(mount, now -> now.stalled() ? 1 : 0))
                .tags(own)
                .register(registry);
    }

    private static ToLongFunction<Stats> of(Stats.Mount mount, ToLongFunction<Stats.Mount> figure) {
        return stats -> stats.mounts().stream()
                .filter(now -> now.point().equals(mount.point()) && now.type().equals(mount.type()))
                .mapToLong(figure)
                .sum();
    }

    private static long atMost(Stats.Transfers transfers, int sizeClass) {
        return transfers.requestSizes().stream()
                .limit(sizeClass + 1L)
                .mapToLong(Long::longValue)
                .sum();
    }

    private FunctionCounter.Builder<HintIO> counter(String name, String description, ToLongFunction<Stats> figure) {
        return FunctionCounter.builder("hintio." + name, io, source -> (double) figure.applyAsLong(source.stats()))
                .description(description)
                .tags(tags);
    }

    private Gauge.Builder<HintIO> gauge(String name, String description, ToLongFunction<Stats> figure) {
        return Gauge.builder("hintio." + name, io, source -> (double) figure.applyAsLong(source.stats()))
                .description(description)
                .tags(tags);
    }
}
