package io.hintio.internal.collective;

import io.hintio.core.internal.hints.HintKey;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.hints.MergedHints;
import io.hintio.core.internal.hints.Toggle;
import io.hintio.core.internal.plan.Coverage;
import io.hintio.core.internal.plan.FileDomains;
import io.hintio.core.internal.plan.StripeMap;
import io.hintio.group.internal.Hosts;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.file.Sieving;
import io.hintio.internal.file.WriteSieving;
import java.util.Optional;

/** What a file's hints mean for one collective. On the plan, every rank comes to the same answers. */
final class Policy {
    private static final int FEW_RANKS = 4;

    private final OpenFile file;
    private final MergedHints hints;
    private final boolean write;
    private final boolean lustreWrite;

    Policy(OpenFile file, boolean write) {
        this.file = file;
        this.hints = file.hints();
        this.write = write;
        this.lustreWrite = write && file.spec().fileSystem().name().equals("lustre");
    }

    /** Whether the ranks need not even compare their views. Rounds would make an atomic transfer visible in parts. */
    boolean isIndependent() {
        return toggle() == Toggle.DISABLE || file.isAtomic();
    }

    /**
     * Whether this rank would rather sieve for itself. A few ranks that share a page cache each copy the span out of it
     * sooner than one of them reads, packs and sends it.
     */
    boolean readsFromSharedCache(Hosts hosts) {
        int ranks = hosts.names().size();
        return !write
                && ranks <= FEW_RANKS
                && hosts.rankOnNode(ranks - 1) == ranks - 1
                && file.spec().volume().isLocal()
                && !hints.get(HintTable.DIRECT_READ)
                && hints.get(HintTable.ROMIO_DS_READ) != Toggle.DISABLE;
    }

    boolean needsPieceCount() {
        return lustreWrite && hints.get(HintTable.ROMIO_LUSTRE_COLL_THRESHOLD) > 0;
    }

    boolean usesTwoPhases(Survey all) {
        if (all.bytes() == 0) {
            return false;
        }
        if (toggle() == Toggle.ENABLE || (all.interleaved() && !all.sharedCache())) {
            return true;
        }
        // On Lustre even ranks that keep apart share stripes and storage targets, and so contend for locks.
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

    /** The stripes on whose edges domains and rounds end. On GPFS they are whole blocks, which one client writes at a time. */
    StripeMap alignment() {
        Optional<String> composite = file.layout().get(HintTable.HINTIO_LAYOUT_COMPONENTS.name());
        if (composite.isPresent()) {
            return StripeMap.parse(composite.get());
        }
        long block = file.layout()
                .get(HintTable.HINTIO_BLOCK_SIZE.name())
                .map(Long::parseLong)
                .orElse(1L);
        long unit = Math.max(1, striping(HintTable.STRIPING_UNIT));
        return StripeMap.uniform((int) striping(HintTable.STRIPING_FACTOR), (unit + block - 1) / block * block);
    }

    long windowBytes() {
        return hints.get(HintTable.CB_BUFFER_SIZE);
    }

    /** Whether this rank should fill a window's holes from the file and write it whole. */
    boolean fillsHoles(Coverage coverage) {
        if (!WriteSieving.isAllowed(file)
                || (lustreWrite && hints.get(HintTable.ROMIO_LUSTRE_DS_IN_COLL) == Toggle.DISABLE)) {
            return false;
        }
        return hints.get(HintTable.ROMIO_DS_WRITE) == Toggle.ENABLE
                || coverage.bytesPerExtent() <= Sieving.callCostBytes(file);
    }

    /** An existing file keeps its layout whatever the hints ask for. */
    private long striping(HintKey<? extends Number> key) {
        String actual = file.layout().asMap().get(key.name());
        return actual != null ? Long.parseLong(actual) : hints.get(key).longValue();
    }

    private Toggle toggle() {
        return hints.get(write ? HintTable.ROMIO_CB_WRITE : HintTable.ROMIO_CB_READ);
    }
}
