package io.hintio.cli.tune;

import io.hintio.core.Info;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A hint to try, or several hints that work only together. The values are written so that ROMIO and hintio read them
 * alike.
 *
 * @param candidates settings other than the default
 */
record Knob(String name, Workload workload, List<Info> candidates) {
    private static final int MIB = 1 << 20;

    /**
     * The knobs in the order in which they are settled. Each is tried on top of the gains before it.
     *
     * @param changesSomething whether the storage takes a candidate, and does not work that way already
     */
    static List<Knob> of(List<String> otherDrivers, Predicate<Info> changesSomething) {
        // The size of a stripe matters only with several stripes, so the two are tried together.
        List<Info> layouts =
                List.of(layout(2, MIB), layout(4, MIB / 4), layout(4, MIB), layout(4, 4 * MIB), layout(8, MIB));
        List<Knob> knobs = new ArrayList<>();
        knobs.add(single("hintio_driver", Workload.MIXED, otherDrivers.toArray(String[]::new)));
        knobs.add(new Knob("striping_factor and striping_unit", Workload.WRITE, layouts).only(changesSomething));
        knobs.add(single("ind_wr_buffer_size", Workload.WRITE, "131072", "2097152", "8388608"));
        knobs.add(single("ind_rd_buffer_size", Workload.READ, "262144", "1048576", "16777216"));
        knobs.add(single("direct_write", Workload.WRITE, "true").only(changesSomething));
        knobs.add(single("direct_read", Workload.READ, "true").only(changesSomething));
        return knobs.stream().filter(knob -> !knob.candidates.isEmpty()).toList();
    }

    private static Info layout(int stripes, int stripeBytes) {
        return Info.empty().with("striping_factor", stripes).with("striping_unit", stripeBytes);
    }

    private static Knob single(String hint, Workload workload, String... values) {
        return new Knob(
                hint,
                workload,
                Stream.of(values).map(value -> Info.of(hint, value)).toList());
    }

    private Knob only(Predicate<Info> kept) {
        return new Knob(name, workload, candidates.stream().filter(kept).toList());
    }
}
