package io.hintio.core.internal.plan;

import io.hintio.core.Range;
import io.hintio.core.internal.layout.Layout;
import java.util.function.Function;

/** Deals the span of a collective to the aggregators. The domains are disjoint and together cover the span. */
@FunctionalInterface
public interface FileDomains {
    /** The bytes that belong to the aggregator at {@code index} in the list. There may be none. */
    Layout domain(int index, Range span);

    /**
     * One stretch each, of equal length but at least {@code minBytes}. Each inner edge moves to the nearest edge of a
     * stripe.
     */
    static FileDomains even(int aggregators, long minBytes, StripeMap stripes) {
        return (index, span) -> {
            long share = Math.max(Math.max(minBytes, 1), -Math.floorDiv(-span.length(), (long) aggregators));
            long start = edge(span, index, share, stripes);
            return Layout.block(start, edge(span, index + 1, share, stripes) - start);
        };
    }

    /** Block number n of the file belongs to aggregator n modulo {@code owners}, whatever the span. */
    static FileDomains roundRobin(int owners, long blockBytes) {
        return (index, span) -> {
            long lastBlock = (span.end() - 1) / blockBytes;
            if (index >= owners || span.length() == 0 || index > lastBlock) {
                return Layout.block(span.offset(), 0);
            }
            if (span.end() > Long.MAX_VALUE - blockBytes) {
                // The last block would end beyond the largest offset.
                return even(owners, 0, StripeMap.uniform(owners, blockBytes)).domain(index, span);
            }
            long blocks = (lastBlock - index) / owners + 1;
            return Layout.block(index * blockBytes, blockBytes)
                    .repeat(blocks == 1 ? blockBytes : owners * blockBytes, blocks)
                    .within(span.offset(), span.end());
        };
    }

    /** Deals the part of the span that lies in each component by that component's own rule. */
    static FileDomains byComponent(StripeMap stripes, Function<StripeMap.Component, FileDomains> rule) {
        return (index, span) -> {
            Layout domain = Layout.block(span.offset(), 0);
            for (int i = 0; i < stripes.components().size(); i++) {
                StripeMap.Component component = stripes.components().get(i);
                long start = Math.max(span.offset(), component.start());
                long end = Math.min(span.end(), stripes.endOf(i));
                if (start < end) {
                    domain = domain.followedBy(rule.apply(component).domain(index, new Range(start, end - start)));
                }
            }
            return domain;
        };
    }

    /**
     * How many aggregators to use on Lustre, so that with stripes dealt in turn each storage target hears from at most
     * {@code clientsPerTarget} of them and their extent locks do not collide.
     */
    static int stripeOwners(int aggregators, long stripeCount, long clientsPerTarget) {
        if (aggregators >= stripeCount) {
            return (int) (stripeCount * Math.min(aggregators / stripeCount, clientsPerTarget));
        }
        int owners = aggregators;
        while (stripeCount % owners != 0) {
            owners--;
        }
        return owners;
    }

    private static long edge(Range span, int index, long share, StripeMap stripes) {
        if (index == 0) {
            return span.offset();
        }
        if (index > (span.length() - 1) / share) {
            return span.end();
        }
        long edge = span.offset() + index * share;
        Range stripe = stripes.stripeAt(edge);
        return edge - stripe.offset() < stripe.end() - edge
                ? Math.max(span.offset(), stripe.offset())
                : Math.min(span.end(), stripe.end());
    }
}
