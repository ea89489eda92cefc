package io.hintio.core.internal.devices;

import io.hintio.core.Setting;
import java.util.List;

/** The variables behind {@code local:} files. */
public final class DeviceSettings {
    /** The value of {@link #CORE} that leaves the choice to hintio. */
    public static final int AUTOMATIC = -1;

    public static final Setting<String> LOCAL_DEVICES = Setting.text(
            "LOCAL_DEVICES", "The file of host:core device records, which says where local: files are kept.");

    public static final Setting<String> REMOTE_DEVICES = Setting.text(
            "REMOTE_DEVICES", "The file of host:device host:device pairs, which says where partner copies are kept.");

    public static final Setting<Integer> CORE = Setting.integer(
            "CORE",
            AUTOMATIC,
            AUTOMATIC,
            Cores.MAX,
            "The core whose device holds this process's local: files. With -1 it is the CPU that the process is"
                    + " pinned to, else its rank on the node.");

    public static final List<Setting<?>> ALL = List.of(LOCAL_DEVICES, REMOTE_DEVICES, CORE);

    private DeviceSettings() {}
}
