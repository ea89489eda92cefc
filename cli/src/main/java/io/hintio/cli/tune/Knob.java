package io.hintio.cli.tune;

import io.hintio.core.Info;
import java.util.ArrayList;
import java.util.List;

/**
 * A hint to try, with values that ROMIO reads as hintio does.
 *
 * @param candidates values other than the default
 */
record Knob(String hint, Workload workload, List<String> candidates) {
    /** The knobs in the order in which they are settled. Each is tried on top of the gains before it. */
    static List<Knob> of(boolean striped, List<String> otherDrivers) {
        List<Knob> knobs = new ArrayList<>();
        if (!otherDrivers.isEmpty()) {
            knobs.add(new Knob("hintio_driver", Workload.MIXED, otherDrivers));
        }
        if (striped) {
            knobs.add(new Knob("striping_factor", Workload.WRITE, List.of("2", "4", "8")));
        }
        knobs.add(new Knob("ind_wr_buffer_size", Workload.WRITE, List.of("131072", "2097152", "8388608")));
        knobs.add(new Knob("ind_rd_buffer_size", Workload.READ, List.of("262144", "1048576", "16777216")));
        knobs.add(new Knob("direct_write", Workload.WRITE, List.of("true")));
        knobs.add(new Knob("direct_read", Workload.READ, List.of("true")));
        return knobs;
    }

    Info set(Info others, String value) {
        return others.with(hint, value);
    }
}
