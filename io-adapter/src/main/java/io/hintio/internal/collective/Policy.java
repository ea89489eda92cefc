package io.hintio.internal.collective;

import io.hintio.core.Hint;
import io.hintio.core.internal.hints.HintKey;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.hints.MergedHints;
import io.hintio.core.internal.hints.Toggle;
import io.hintio.core.internal.plan.Coverage;
import io.hintio.core.internal.plan.FileDomains;
import io.hintio.core.internal.plan.StripeMap;
import io.hintio.group.internal.Hosts;
import io.hintio.internal.file.RangeLocks;
import io.hintio.internal.file.WriteSieving;
import io.hintio.internal.reactive.LoopFile;
import io.hintio.internal.reactive.Sieving;
import java.util.Optional;

/**
 * Decides from a file's hints how to carry out one collective transfer. All ranks must follow the same plan, so they
 * get the same answers on whether to use two phases and how to divide the file.
 */
final class Policy {
    private static final int FEW_RANKS = 4;

    /** A local file is written at the speed of memory, so the windows should stay in the processor's cache. */
    private static final long LOCAL_WINDOW_BYTES = 2 << 20;

    private static final long STRIPED_WINDOW_BYTES = 4 << 20;

    private final LoopFile file;
    private final MergedHints hints;
    private final boolean write;
    private final boolean lustreWrite;

    Policy(LoopFile file, boolean write) {
        this.file = file;
        this.hints = file.hints();
        this.write = write;
        this.lustreWrite = write && file.spec().fileSystem().name().equals("lustre");
    }

    /**
     * Whether each rank transfers its own bytes, without first comparing its view with the others. That includes atomic
     * mode, because two-phase I/O works in rounds and would let others see a part of a transfer.
     */
    boolean isIndependent() {
        return toggle() == Toggle.DISABLE || file.plain().isAtomic();
    }

    /**
     * Whether this rank reads for itself, with data sieving, whatever the others' views are. When a few ranks share one page cache, it is
     * faster for each to copy from the cache than for an aggregator to read, pack and send the bytes.
     */
    boolean readsFromSharedCache(Hosts hosts) {
        int ranks = hosts.names().size();
        return !write
                && toggle() != Toggle.ENABLE
                && ranks <= FEW_RANKS
                && hosts.rankOnNode(ranks - 1) == ranks - 1
                && file.spec().volume().isLocal()
                && !hints.get(HintTable.DIRECT_READ)
                && hints.get(HintTable.ROMIO_DS_READ) != Toggle.DISABLE;
    }

    /** Whether a call only copies to or from this host's page cache, so that several at once would gain nothing. */
    boolean usesOnlyPageCache() {
        return file.plain().usesLocalCache()
                && file.plain().locks().scopeOfPlainAccess(write) == RangeLocks.Scope.NOBODY
                && !(write && WriteSieving.isAllowed(file.plain()));
    }

    boolean needsPieceCount() {
        return lustreWrite && hints.get(HintTable.ROMIO_LUSTRE_COLL_THRESHOLD) > 0;
    }

    boolean usesTwoPhases(AccessSummary all) {
        if (all.bytes() == 0) {
            return false;
        }
        if (toggle() == Toggle.ENABLE || (all.interleaved() && !all.sharedCache())) {
            return true;
        }
        // On Lustre, writers that do not interleave still share stripes and storage targets. They would contend for
        // locks, so two phases pay off even then.
        return needsPieceCount()
                ? all.bytes() / all.pieces() <= hints.get(HintTable.ROMIO_LUSTRE_COLL_THRESHOLD)
                : lustreWrite;
    }

    FileDomains domains(int aggregators) {
        StripeMap stripes = alignment();
        if (lustreWrite && stripes.components().get(0).stripeBytes() > 1) {
            return FileDomains.byComponent(
                    stripes, part -> FileDomains.roundRobin(stripeOwners(aggregators, part), part.stripeBytes()));
        }
        long block = hints.get(HintTable.CB_BLOCK_SIZE);
        if (block == 0) {
            return FileDomains.even(aggregators, hints.get(HintTable.ROMIO_MIN_FDOMAIN_SIZE), stripes);
        }
        return FileDomains.byComponent(
                stripes,
                part -> FileDomains.roundRobin(
                        aggregators, Math.max(part.stripeBytes(), block - block % part.stripeBytes())));
    }

    private int stripeOwners(int aggregators, StripeMap.Component part) {
        int perTarget =
                Math.max(hints.get(HintTable.ROMIO_LUSTRE_CO_RATIO), hints.get(HintTable.CRAY_CB_NODES_MULTIPLIER));
        return part.stripes() > 0 ? FileDomains.stripeOwners(aggregators, part.stripes(), perTarget) : aggregators;
    }

    /**
     * The stripes to which domains and rounds are aligned. On GPFS a stripe is rounded up to whole blocks, because only
     * one client at a time can write a block.
     */
    StripeMap alignment() {
        Optional<String> composite = file.plain().layout().get(HintTable.HINTIO_LAYOUT_COMPONENTS.name());
        if (composite.isPresent()) {
            return StripeMap.parse(composite.get());
        }
        long block = file.plain()
                .layout()
                .get(HintTable.HINTIO_BLOCK_SIZE.name())
                .map(Long::parseLong)
                .orElse(1L);
        long unit = Math.max(1, striping(HintTable.STRIPING_UNIT));
        return StripeMap.uniform((int) striping(HintTable.STRIPING_FACTOR), (unit + block - 1) / block * block);
    }

    /** {@code cb_buffer_size} if it is set, and otherwise what suits the storage, up to the hint's default. */
    long windowBytes() {
        long most = hints.get(HintTable.CB_BUFFER_SIZE);
        if (hints.source(HintTable.CB_BUFFER_SIZE) != Hint.Source.DEFAULT
                || hints.get(write ? HintTable.DIRECT_WRITE : HintTable.DIRECT_READ)) {
            return most;
        }
        long row = striping(HintTable.STRIPING_UNIT) * Math.max(1, striping(HintTable.STRIPING_FACTOR));
        if (row <= 0) {
            return file.spec().volume().isLocal() ? LOCAL_WINDOW_BYTES : most;
        }
        // Whole rows of stripes, so that each round keeps all of the file's targets busy.
        return Math.min(most, row >= STRIPED_WINDOW_BYTES ? row : STRIPED_WINDOW_BYTES / row * row);
    }

    /** Whether this rank should fill a window's holes from the file and write it whole. */
    boolean fillsHoles(Coverage coverage) {
        if (!WriteSieving.isAllowed(file.plain())
                || (lustreWrite && hints.get(HintTable.ROMIO_LUSTRE_DS_IN_COLL) == Toggle.DISABLE)) {
            return false;
        }
        return hints.get(HintTable.ROMIO_DS_WRITE) == Toggle.ENABLE
                || coverage.bytesPerExtent() <= Sieving.callCostBytes(file);
    }

    /**
     * The file's actual striping value if it is known, and otherwise the hint. The actual value comes first because an
     * existing file keeps its layout, whatever the hints ask for.
     */
    private long striping(HintKey<? extends Number> key) {
        String actual = file.plain().layout().asMap().get(key.name());
        return actual != null ? Long.parseLong(actual) : hints.get(key).longValue();
    }

    private Toggle toggle() {
        return hints.get(write ? HintTable.ROMIO_CB_WRITE : HintTable.ROMIO_CB_READ);
    }
}
