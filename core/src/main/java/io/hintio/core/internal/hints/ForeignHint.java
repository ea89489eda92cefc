package io.hintio.core.internal.hints;

import java.util.List;
import java.util.stream.Stream;

/**
 * A key of ROMIO or of Cray's MPI-IO for something that hintio does not have. Any value is accepted, since none is used.
 *
 * @param reason why it does nothing
 */
record ForeignHint(String name, RomioType romio, String help, String reason) {
    private static final String REPORTED_BY_ROMIO = "ROMIO only reports this hint; setting it does nothing";

    static final List<ForeignHint> ALL = Stream.of(
                    of(
                            RomioType.NONE,
                            "What ROMIO prints for romio_cb_fr_type.",
                            REPORTED_BY_ROMIO,
                            "romio_cb_fr_types"),
                    of(
                            RomioType.NONE,
                            "Whether other ranks see a write without a sync.",
                            REPORTED_BY_ROMIO,
                            "romio_visibility_immediate"),
                    of(
                            RomioType.NONE,
                            "The kinds of memory that buffers may be in.",
                            "hintio's buffers are always in the host's memory",
                            "mpi_memory_alloc_kinds"),
                    of(
                            RomioType.TEXT,
                            "For ROMIO's PanFS driver.",
                            "hintio has no rules for PanFS",
                            "panfs_concurrent_write",
                            "panfs_layout_type",
                            "panfs_layout_stripe_unit",
                            "panfs_layout_parity_stripe_width",
                            "panfs_layout_parity_stripe_depth",
                            "panfs_layout_total_num_comps",
                            "panfs_layout_visit_policy",
                            "panfs_layout_max_faults",
                            "panfs_layout_encoding"),
                    of(
                            RomioType.TEXT,
                            "For ROMIO's PVFS2 driver.",
                            "hintio does not use the PVFS2 library",
                            "romio_pvfs2_debugmask",
                            "romio_pvfs2_distribution_name",
                            "romio_pvfs2_posix_read",
                            "romio_pvfs2_posix_write",
                            "romio_pvfs2_dtype_read",
                            "romio_pvfs2_dtype_write",
                            "romio_pvfs2_listio_read",
                            "romio_pvfs2_listio_write"),
                    of(
                            RomioType.TEXT,
                            "For ROMIO's DAOS driver.",
                            "hintio does not use the DAOS library",
                            "romio_daos_chunk_size",
                            "romio_daos_obj_class"),
                    of(
                            RomioType.NONE,
                            "Cray's choice of Lustre locks for collective writes.",
                            "hintio takes neither Lustre's group locks nor its extent locks ahead",
                            "cray_cb_write_lock_mode"),
                    of(
                            RomioType.NONE,
                            "Cray's choice of two-phase algorithm.",
                            "aggregators always align to the file's stripes",
                            "cb_align"),
                    of(
                            RomioType.NONE,
                            "Cray's distance between aggregators.",
                            "cb_config_list places the aggregators",
                            "aggregator_placement_stride"),
                    of(
                            RomioType.NONE,
                            "Cray's stripe count with several stripes on a target.",
                            "hintio asks for overstriping only where the directory's layout has it",
                            "overstriping_factor"),
                    of(
                            RomioType.NONE,
                            "Cray's switch to abort the job on an error.",
                            "an error always goes to the caller",
                            "abort_on_rw_error"))
            .flatMap(hints -> hints)
            .toList();

    private static Stream<ForeignHint> of(RomioType romio, String help, String reason, String... names) {
        return Stream.of(names).map(name -> new ForeignHint(name, romio, help, reason));
    }
}
