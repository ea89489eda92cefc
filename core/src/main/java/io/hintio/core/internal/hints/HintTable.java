package io.hintio.core.internal.hints;

import static io.hintio.core.internal.hints.Effect.always;
import static io.hintio.core.internal.hints.Effect.creating;
import static io.hintio.core.internal.hints.Effect.inGroup;
import static io.hintio.core.internal.hints.Effect.never;
import static io.hintio.core.internal.hints.Effect.on;
import static io.hintio.core.internal.hints.Effect.reading;
import static io.hintio.core.internal.hints.Effect.writing;
import static io.hintio.core.internal.hints.HintKey.Trait.AGREED;
import static io.hintio.core.internal.hints.HintKey.Trait.FIXED;
import static io.hintio.core.internal.hints.HintKey.Trait.FOREIGN;
import static io.hintio.core.internal.hints.HintKey.Trait.OUTPUT;
import static io.hintio.core.internal.hints.HintType.BOOLEAN;
import static io.hintio.core.internal.hints.HintType.BUFFER;
import static io.hintio.core.internal.hints.HintType.LENGTH;
import static io.hintio.core.internal.hints.HintType.TEXT;
import static io.hintio.core.internal.hints.HintType.TOGGLE;
import static io.hintio.core.internal.hints.HintType.atLeast;
import static io.hintio.core.internal.hints.HintType.integer;
import static io.hintio.core.internal.hints.RomioType.INT;
import static io.hintio.core.internal.hints.RomioType.NONE;
import static io.hintio.core.internal.hints.Toggle.AUTOMATIC;

import io.hintio.core.internal.hints.HintKey.Trait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Every hint that hintio knows. Validation, reports and the reference page all come from here. */
public final class HintTable {
    /**
     * The most names that {@code hintio_keep_open} keeps open. Past this the oldest is dropped, so that a pass over many
     * files does not use up the process's descriptors.
     */
    public static final int MAX_KEPT_OPEN = 256;

    private static final List<HintKey<?>> ROWS = new ArrayList<>();
    private static final Map<String, List<HintKey<?>>> BY_NAME = new LinkedHashMap<>();

    private static final int MOST_STRIPES = 2000;
    private static final int LAST_TARGET = 0xFFFE;
    private static final Effect STRIPED = LayoutReport::withoutStripes;
    private static final Effect POOLED = LayoutReport::withoutPools;
    private static final Effect LUSTRE = on(LayoutReport.LUSTRE, "Lustre");
    private static final Effect LUSTRE_COLLECTIVE = LUSTRE.and(inGroup()).and(writing());
    private static final Effect NO_REALMS = never("hintio has one two-phase algorithm, without persistent file realms");
    private static final Effect NO_LOCK_AHEAD = never("hintio does not request Lustre extent locks ahead");
    private static final Effect NO_ARRAY_LAYOUT = never("no supported file system lays a file out by array shape");
    private static final Effect NO_DEVICE_LIST = never("devices are chosen by striping_factor and start_iodevice");
    private static final Effect REPORTED = never("hintio reports this hint; setting it does nothing");

    public static final HintKey<Long> IND_RD_BUFFER_SIZE = row(
            "ind_rd_buffer_size",
            BUFFER,
            4L << 20,
            INT,
            reading(),
            "The most that one read of a stream or of a sieving window moves.");
    public static final HintKey<Long> IND_WR_BUFFER_SIZE = row(
            "ind_wr_buffer_size",
            BUFFER,
            512L << 10,
            INT,
            writing(),
            "The most that one write of a stream or of a sieving window moves.");
    public static final HintKey<Set<AccessStyle>> ACCESS_STYLE = row(
            "access_style",
            HintType.STYLES,
            Set.of(),
            NONE,
            always(),
            "The expected use, which sets read-ahead and the advice given to the kernel.");
    public static final HintKey<Toggle> ROMIO_DS_READ = row(
            "romio_ds_read",
            TOGGLE,
            AUTOMATIC,
            RomioType.TOGGLE,
            reading(),
            "Data sieving for reads: one large read in place of many small ones.");
    public static final HintKey<Toggle> ROMIO_DS_WRITE = row(
            "romio_ds_write",
            TOGGLE,
            AUTOMATIC,
            RomioType.TOGGLE,
            writing(),
            "Data sieving for writes: read, patch and write back a window.",
            AGREED);
    public static final HintKey<Boolean> DIRECT_READ = row(
            "direct_read",
            BOOLEAN,
            false,
            RomioType.BOOLEAN,
            reading(),
            "Read with O_DIRECT, past the page cache.",
            FIXED);
    public static final HintKey<Boolean> DIRECT_WRITE = row(
            "direct_write",
            BOOLEAN,
            false,
            RomioType.BOOLEAN,
            writing(),
            "Write with O_DIRECT, past the page cache.",
            FIXED);
    public static final HintKey<Integer> FILE_PERM = row(
            "file_perm",
            HintType.PERMISSIONS,
            0666,
            NONE,
            creating(),
            "The permissions of a new file, before the umask.",
            AGREED,
            FIXED);
    public static final HintKey<String> HINTIO_DRIVER = row(
            "hintio_driver",
            HintType.NAME,
            "",
            NONE,
            always(),
            "The driver for this file, in place of the one with the highest priority.",
            FIXED);
    public static final HintKey<Toggle> HINTIO_BUFFERING = row(
            "hintio_buffering",
            TOGGLE,
            AUTOMATIC,
            NONE,
            always(),
            "Whether blocking callers gather writes and read ahead; if automatic, all but the provider do.",
            FIXED);
    public static final HintKey<Duration> HINTIO_KEEP_OPEN = row(
            "hintio_keep_open",
            HintType.DURATION,
            Duration.ZERO,
            NONE,
            Effect.onlyReading(),
            "How long read-only opens of one name may share a descriptor, and so miss other programs' changes.",
            FIXED);

    public static final HintKey<Boolean> HINTIO_PARTNER_COPY = row(
            "hintio_partner_copy",
            BOOLEAN,
            false,
            NONE,
            on("local", "a local: file"),
            "Keep a second copy of a local: file on the partner device.",
            AGREED,
            FIXED);

    public static final HintKey<Toggle> ROMIO_CB_READ = row(
            "romio_cb_read",
            TOGGLE,
            AUTOMATIC,
            RomioType.TOGGLE,
            inGroup().and(reading()),
            "Two-phase I/O for collective reads.",
            AGREED);
    public static final HintKey<Toggle> ROMIO_CB_WRITE = row(
            "romio_cb_write",
            TOGGLE,
            AUTOMATIC,
            RomioType.TOGGLE,
            inGroup().and(writing()),
            "Two-phase I/O for collective writes.",
            AGREED);
    public static final HintKey<Long> CB_BUFFER_SIZE = row(
            "cb_buffer_size",
            BUFFER,
            16L << 20,
            INT,
            inGroup(),
            "What an aggregator moves in one round. Unless it is set, that is less where the storage gains from it.",
            AGREED);
    public static final HintKey<Integer> CB_NODES = row(
            "cb_nodes", atLeast(0), 0, INT, inGroup(), "The most aggregators; 0 allows one per rank.", AGREED, FIXED);
    public static final HintKey<String> CB_CONFIG_LIST = row(
            "cb_config_list",
            TEXT,
            "*:1",
            RomioType.TEXT,
            inGroup(),
            "Which hosts aggregate, and with how many ranks each: host:count,host:count.",
            AGREED,
            FIXED);
    public static final HintKey<Long> CB_BLOCK_SIZE = row(
            "cb_block_size",
            LENGTH,
            0L,
            NONE,
            inGroup(),
            "Deal the file to the aggregators in blocks of this size; 0 gives each one range.",
            AGREED);
    public static final HintKey<Long> ROMIO_MIN_FDOMAIN_SIZE = row(
            "romio_min_fdomain_size",
            LENGTH,
            0L,
            INT,
            inGroup(),
            "The smallest range that an aggregator is given.",
            AGREED);
    public static final HintKey<Boolean> ROMIO_NO_INDEP_RW = row(
            "romio_no_indep_rw",
            BOOLEAN,
            false,
            RomioType.BOOLEAN,
            inGroup(),
            "Promises only collective I/O, so that only aggregators open the file.",
            AGREED,
            FIXED);
    public static final HintKey<Toggle> ROMIO_SYNCHRONIZED_FLUSH = row(
            "romio_synchronized_flush",
            TOGGLE,
            Toggle.DISABLE,
            RomioType.FLUSH,
            never("a sync on a group always ends only when it has ended on every rank"),
            "A barrier after each sync.");

    public static final HintKey<Long> STRIPING_UNIT = row(
            "striping_unit",
            LENGTH,
            0L,
            INT,
            STRIPED.or(inGroup()),
            "The stripe size of a new file on Lustre, CephFS or BeeGFS; everywhere, the alignment of aggregators' ranges.",
            AGREED,
            FIXED);
    public static final HintKey<Integer> STRIPING_FACTOR = row(
            "striping_factor",
            integer(-1, MOST_STRIPES),
            0,
            INT,
            STRIPED.and(creating()),
            "The stripe count of a new file on Lustre, CephFS or BeeGFS; 0 is the directory's, and -1 all targets (not on CephFS). Unless it is set, a group on several hosts may get one stripe for each.",
            AGREED,
            FIXED);
    public static final HintKey<Integer> START_IODEVICE = row(
            "start_iodevice",
            integer(-1, LAST_TARGET),
            -1,
            INT,
            LUSTRE.and(creating()),
            "The first storage target of a new Lustre file; -1 is any.",
            AGREED,
            FIXED);
    public static final HintKey<String> HINTIO_DATA_POOL = row(
            "hintio_data_pool",
            TEXT,
            "",
            NONE,
            POOLED.and(creating()),
            "The pool for a new file's data, where the driver sets layouts; by default the directory's.",
            AGREED,
            FIXED);
    public static final HintKey<Integer> ROMIO_LUSTRE_CO_RATIO = row(
            "romio_lustre_co_ratio",
            atLeast(1),
            1,
            INT,
            LUSTRE_COLLECTIVE,
            "The most aggregators that write to one storage target.",
            AGREED);
    public static final HintKey<Integer> CRAY_CB_NODES_MULTIPLIER = row(
            "cray_cb_nodes_multiplier",
            atLeast(1),
            1,
            NONE,
            LUSTRE_COLLECTIVE,
            "Cray's name for the aggregators per storage target. The larger of this and romio_lustre_co_ratio counts.",
            AGREED);
    public static final HintKey<Long> ROMIO_LUSTRE_COLL_THRESHOLD = row(
            "romio_lustre_coll_threshold",
            LENGTH,
            0L,
            INT,
            LUSTRE_COLLECTIVE,
            "Above 0, writes whose mean piece is larger skip two-phase I/O.",
            AGREED);
    public static final HintKey<Toggle> ROMIO_LUSTRE_DS_IN_COLL = row(
            "romio_lustre_ds_in_coll",
            TOGGLE,
            Toggle.ENABLE,
            RomioType.TOGGLE,
            LUSTRE_COLLECTIVE,
            "Whether an aggregator reads and rewrites holes, or writes around them.",
            AGREED);

    public static final HintKey<Long> NC_HEADER_ALIGN_SIZE = row(
            "nc_header_align_size",
            LENGTH,
            0L,
            NONE,
            writing(),
            "A new netCDF file's header is padded to a multiple of this; 0 is 4096.");
    public static final HintKey<Long> NC_VAR_ALIGN_SIZE = row(
            "nc_var_align_size",
            LENGTH,
            0L,
            NONE,
            writing(),
            "Each variable of fixed size in a new netCDF file starts at a multiple of this; 0 aligns the large ones to stripes.");
    public static final HintKey<Long> NC_RECORD_ALIGN_SIZE = row(
            "nc_record_align_size",
            LENGTH,
            0L,
            NONE,
            writing(),
            "A new netCDF file's first record starts at a multiple of this; 0 aligns it to a stripe if records are large.");
    public static final HintKey<String> ROMIO_FILESYSTEM_TYPE =
            row("romio_filesystem_type", TEXT, "", NONE, REPORTED, "The file system that was selected.", OUTPUT);
    public static final HintKey<String> ROMIO_AGGREGATOR_LIST =
            row("romio_aggregator_list", TEXT, "", NONE, REPORTED, "The ranks that aggregate.", OUTPUT);
    public static final HintKey<String> HINTIO_LAYOUT_COMPONENTS = row(
            "hintio_layout_components",
            TEXT,
            "",
            NONE,
            REPORTED,
            "The components of a composite Lustre layout, each as first byte:stripe count:stripe size.",
            OUTPUT);
    public static final HintKey<String> HINTIO_BLOCK_SIZE = row(
            "hintio_block_size",
            TEXT,
            "",
            NONE,
            REPORTED,
            "The block size of GPFS, to which aggregators' ranges are aligned.",
            OUTPUT);
    public static final HintKey<String> HINTIO_MOUNT =
            row("hintio_mount", TEXT, "", NONE, REPORTED, "The mount that holds the file.", OUTPUT);
    public static final HintKey<String> HINTIO_TRANSFERS = row(
            "hintio_transfers",
            TEXT,
            "",
            NONE,
            REPORTED,
            "Where the driver makes its reads and writes: on a ring or on threads.",
            OUTPUT);
    public static final HintKey<String> HINTIO_LOCKS = row(
            "hintio_locks",
            TEXT,
            "",
            NONE,
            REPORTED,
            "Whom byte-range locks exclude. Sieved writes and atomic mode need them to exclude all hosts.",
            OUTPUT);
    public static final HintKey<String> HINTIO_TRUST =
            row("hintio_trust", TEXT, "", NONE, REPORTED, "What the file's mount is trusted with.", OUTPUT);

    static {
        row("filename", TEXT, "", NONE, REPORTED, "The name that the file was opened by.", OUTPUT);
        row("romio_cb_pfr", TOGGLE, Toggle.DISABLE, RomioType.TOGGLE, NO_REALMS, "Persistent file realms.");
        row("romio_cb_fr_type", atLeast(-2), 0, INT, NO_REALMS, "How file realms are cut.");
        row("romio_cb_fr_alignment", LENGTH, 1L, INT, NO_REALMS, "The alignment of file realms.");
        row("romio_cb_ds_threshold", atLeast(0), 0, INT, NO_REALMS, "The density from which file realms are sieved.");
        row("romio_cb_alltoall", TOGGLE, AUTOMATIC, RomioType.TOGGLE, NO_REALMS, "How file realms exchange data.");
        row("romio_lustre_cb_lock_ahead_read", atLeast(0), 0, INT, NO_LOCK_AHEAD, "Lock ahead of reads.");
        row("romio_lustre_cb_lock_ahead_write", atLeast(0), 0, INT, NO_LOCK_AHEAD, "Lock ahead of writes.");
        row("romio_lustre_cb_lock_ahead_num_extents", atLeast(0), 500, INT, NO_LOCK_AHEAD, "Extents locked ahead.");
        row("romio_lustre_cb_lock_ahead_flags", atLeast(0), 0, INT, NO_LOCK_AHEAD, "Flags for locking ahead.");
        row("chunked", TEXT, "", NONE, NO_ARRAY_LAYOUT, "The dimensions of the array in the file.");
        row("chunked_item", TEXT, "", NONE, NO_ARRAY_LAYOUT, "The size of one array element.");
        row("chunked_size", TEXT, "", NONE, NO_ARRAY_LAYOUT, "The dimensions of the subarrays accessed.");
        row("io_node_list", TEXT, "", NONE, NO_DEVICE_LIST, "The devices that should hold the file.");
        row("num_io_nodes", atLeast(0), 0, NONE, NO_DEVICE_LIST, "The number of devices in the system.");
        row(
                "nb_proc",
                atLeast(0),
                0,
                NONE,
                never("the size of the group that opens the file is used"),
                "The usual number of processes.");
        for (ForeignHint hint : ForeignHint.ALL) {
            row(hint.name(), TEXT, "", hint.romio(), never(hint.reason()), hint.help(), FOREIGN);
        }

        BY_NAME.put("direct_io", List.of(DIRECT_READ, DIRECT_WRITE));
        BY_NAME.put("stripe_size", List.of(STRIPING_UNIT));
        BY_NAME.put("stripe_width", List.of(STRIPING_FACTOR));
        BY_NAME.put("collective_buffering", List.of(ROMIO_CB_READ, ROMIO_CB_WRITE));
    }

    private HintTable() {}

    static List<HintKey<?>> rows() {
        return Collections.unmodifiableList(ROWS);
    }

    /** The hints that a name or alias sets, in any letter case; none if it is unknown. */
    static List<HintKey<?>> find(String name) {
        return BY_NAME.getOrDefault(name.toLowerCase(Locale.ROOT), List.of());
    }

    /** All names and aliases. */
    static Set<String> names() {
        return Collections.unmodifiableSet(BY_NAME.keySet());
    }

    private static <T> HintKey<T> row(
            String name, HintType<T> type, T byDefault, RomioType romio, Effect effect, String help, Trait... traits) {
        HintKey<T> key = new HintKey<>(ROWS.size(), name, type, byDefault, romio, effect, help, Set.of(traits));
        ROWS.add(key);
        BY_NAME.put(name, List.of(key));
        return key;
    }
}
