package io.hintio.internal.partner;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Settings;
import io.hintio.core.internal.devices.CoreChoice;
import io.hintio.core.internal.devices.Device;
import io.hintio.core.internal.devices.HostName;
import io.hintio.group.internal.Channel;
import io.hintio.internal.mount.Caller;
import io.hintio.internal.mount.FileName;
import io.hintio.internal.mount.FileSystemTypes;
import java.nio.file.Path;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Finds the device and the path of a {@code local:} name. Its methods block. */
record Targets(FileSystemTypes fileSystems, DeviceConfiguration configuration, Settings settings, Storage storage) {
    /** With a group's channel, the rank's place in that group chooses the device. */
    Target any(FileName asked, @Nullable Channel group, boolean followLastLink, Caller caller) {
        // Throws if a setting excludes this file system.
        fileSystems.named(LocalFileSystem.NAME);
        if (asked.text().isEmpty()) {
            throw emptyName();
        }
        LocalDevice device = device(group, caller);
        String name = LocalName.resolve(storage, device.device().directory(), withoutPrefix(asked), followLastLink);
        return new Target(device, device.primary(name));
    }

    /** As {@link #any}, for a name that must not be a directory's. */
    Target file(FileName asked, @Nullable Channel group, boolean followLastLink, Caller caller) {
        Target target = any(asked, group, followLastLink, caller);
        if (withoutPrefix(asked).isEmpty()) {
            throw emptyName();
        }
        asked.requireFileName();
        if (target.isTop()) {
            throw new HintIOException(Errno.EISDIR);
        }
        return target;
    }

    /** As {@link #any}, for a directory that is to be deleted. */
    Target removable(FileName asked, Caller caller) {
        Target target = any(asked, null, false, caller);
        Path given = Path.of(withoutPrefix(asked));
        if (target.isTop() || given.endsWith(".") || given.endsWith("..")) {
            throw new HintIOException(
                    ErrorClass.ARG, "the device itself, . and .. are not deleted; give the directory's own name");
        }
        return target;
    }

    LocalDevice device(@Nullable Channel group, Caller caller) {
        DeviceConfiguration.Facts facts = configuration.facts(caller);
        HostName host =
                group == null ? facts.host() : HostName.of(group.hosts().names().get(group.rank()));
        OptionalInt rankOnNode = group == null
                ? OptionalInt.empty()
                : OptionalInt.of(group.hosts().rankOnNode(group.rank()));
        int core = CoreChoice.of(settings, facts.pinnedCpu(), rankOnNode).core();
        Device device =
                new Device(host, facts.maps().local().deviceOf(host, core).directory());
        return new LocalDevice(device, facts.maps().pairs(), storage);
    }

    private static String withoutPrefix(FileName name) {
        boolean prefixed = name.path() == null && name.text().startsWith(LocalFileSystem.PREFIX);
        return name.text().substring(prefixed ? LocalFileSystem.PREFIX.length() : 0);
    }

    private static HintIOException emptyName() {
        return new HintIOException(ErrorClass.NO_SUCH_FILE, "the file name is empty", Errno.ENOENT, null);
    }
}
