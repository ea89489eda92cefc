package io.hintio.core.internal.plan;

import io.hintio.core.Range;
import io.hintio.core.internal.layout.Layout;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;

/**
 * One aggregator's way through its domain, a window at a time. A window starts and ends on a byte that some rank wants,
 * so a stretch of the file that nobody wants costs no round.
 */
public final class Rounds implements Iterator<Rounds.Round> {
    private static final long NONE = Long.MAX_VALUE;

    private final Layout domain;
    private final List<Share> requests;
    private final long windowBytes;
    private final StripeMap stripes;
    private final boolean contiguousSharesAreFree;
    private long next;

    /** The bytes that one rank wants. */
    public record Share(int rank, Layout layout) {}

    /** A window and, in rank order, the shares in it that are not empty. */
    public record Round(Range window, List<Share> shares) {}

    /**
     * Plans lazily.
     *
     * @param requests what the ranks want, in rank order; bytes outside the domain are ignored
     * @param windowBytes the longest window. Where ranks overlap, a window shrinks until its shares together are no
     *     larger than this either, since the aggregator must hold them
     * @param stripes a window ends on the edge of a stripe where it can
     * @param contiguousSharesAreFree whether a share without gaps needs no memory besides the window
     */
    public Rounds(
            Layout domain, List<Share> requests, long windowBytes, StripeMap stripes, boolean contiguousSharesAreFree) {
        this.domain = domain;
        this.requests = requests;
        this.windowBytes = windowBytes;
        this.stripes = stripes;
        this.contiguousSharesAreFree = contiguousSharesAreFree;
        this.next = firstWanted(0);
    }

    @Override
    public boolean hasNext() {
        return next != NONE;
    }

    @Override
    public Round next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        long start = next;
        long room = domain.pieceLength(domain.bytesBefore(start));
        long length = room <= windowBytes ? room : aligned(start, windowBytes);
        List<Share> shares = sharesWithin(requests, start, start + length);
        while (length > 1 && heldBytes(shares) > windowBytes) {
            length = aligned(start, length / 2);
            shares = sharesWithin(requests, start, start + length);
        }
        long end = start;
        for (Share share : shares) {
            end = Math.max(end, share.layout().end());
        }
        next = firstWanted(end);
        return new Round(new Range(start, end - start), shares);
    }

    private long aligned(long start, long length) {
        long excess = start + length - stripes.stripeAt(start + length).offset();
        return excess < length ? length - excess : length;
    }

    /** The parts of the requests between two file offsets, without those that are empty. */
    public static List<Share> sharesWithin(List<Share> requests, long start, long end) {
        List<Share> shares = new ArrayList<>();
        for (Share request : requests) {
            Layout part = request.layout().within(start, end);
            if (part.size() > 0) {
                shares.add(new Share(request.rank(), part));
            }
        }
        return shares;
    }

    private long heldBytes(List<Share> shares) {
        long bytes = 0;
        for (Share share : shares) {
            if (!(contiguousSharesAreFree && share.layout().isContiguous())) {
                bytes += share.layout().size();
            }
        }
        return bytes;
    }

    private long firstWanted(long from) {
        long owned = domain.nextByte(from);
        while (owned != NONE) {
            long wanted = NONE;
            for (Share request : requests) {
                wanted = Math.min(wanted, request.layout().nextByte(owned));
            }
            if (wanted == owned) {
                return wanted;
            }
            owned = domain.nextByte(wanted);
        }
        return NONE;
    }
}
