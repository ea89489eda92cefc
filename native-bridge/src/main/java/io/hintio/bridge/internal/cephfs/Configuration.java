package io.hintio.bridge.internal.cephfs;

import static io.hintio.bridge.internal.cephfs.CephFsDriver.NAME;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Settings;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Ceph's options for one client. */
final class Configuration {
    private static final String USUAL_PLACES = "/etc/ceph/ceph.conf,$home/.ceph/ceph.conf,ceph.conf";
    private static final int MAX_VALUE_BYTES = 64 << 10;

    private final long mount;

    private Configuration(long mount) {
        this.mount = mount;
    }

    /** Sets them from Ceph's file, then Ceph's variables, then hintio's settings. Blocks. */
    static Configuration load(long mount, Settings settings, CephArguments arguments) {
        Configuration configuration = new Configuration(mount);
        Optional<String> file = arguments.file().or(() -> variable(settings, "CEPH_CONF"));
        boolean found = configuration.read(file, settings);
        variable(settings, "CEPH_KEYRING").ifPresent(keyring -> configuration.set("keyring", keyring));
        arguments.configuration().forEach(configuration::setArgument);
        if (!found && configuration.get("mon_host").isEmpty()) {
            // The library would go on to ask the DNS for monitors, and then fail without naming the cause.
            throw new HintIOException(
                    ErrorClass.CONFIGURATION,
                    "there is no Ceph configuration: set CEPH_CONF, install /etc/ceph/ceph.conf, or give --mon-host in CEPH_ARGS");
        }
        configuration.setUnlessEmpty("client_fs", settings.get(NAME, CephFsDriver.FS));
        configuration.setUnlessEmpty("client_mountpoint", settings.get(NAME, CephFsDriver.ROOT));
        // With this option on, the library leaves the checks of permissions to the kernel, which is not involved here.
        configuration.set("fuse_default_permissions", "false");
        // Without this the library would take an ACL's mask for the group's rights, and apply no umask.
        configuration.set("client_acl_type", "posix_acl");
        // The library's read-ahead can leave stale bytes in its cache. See ReadAhead.
        configuration.set("client_readahead_min", "0");
        configuration.dropMemoryLogs();
        Keys.requireWellFormed(configuration);
        return configuration;
    }

    private static Optional<String> variable(Settings settings, String name) {
        return settings.variable(name).filter(value -> !value.isBlank());
    }

    /** Returns false if no file was named and none is in Ceph's usual places. */
    private boolean read(Optional<String> named, Settings settings) {
        String names = named.orElse(USUAL_PLACES)
                .replace("$cluster", "ceph")
                .replace("$home", settings.variable("HOME").orElse(""));
        Optional<ConfigurationFile> found = ConfigurationFile.firstOf(names);
        if (found.isEmpty() && named.isPresent()) {
            throw unreadable(names, "there is no such file that this user may read");
        }
        found.ifPresent(file -> {
            file.requireAscii();
            if (LibCephFs.ceph_conf_read_file(mount, CStrings.ofText(file.name())) < 0) {
                throw unreadable(
                        file.name(),
                        file.lacksLastLineEnd() ? "its last line has no line end" : "it is not in Ceph's syntax");
            }
        });
        return found.isPresent();
    }

    private static HintIOException unreadable(String file, String cause) {
        return new HintIOException(
                ErrorClass.CONFIGURATION, "the Ceph configuration " + file + " cannot be read: " + cause);
    }

    /**
     * Turns off the library's in-memory debug log, unless the user has configured it. By default each call formats
     * lines that only a crash dump would show, which takes a third of a cached read's time.
     */
    private void dropMemoryLogs() {
        for (String option : List.of("debug_client", "debug_objectcacher")) {
            if (get(option).equals("0/5")) {
                set(option, "0/0");
            }
        }
    }

    private void setArgument(String option, Optional<String> value) {
        boolean negated = value.isEmpty() && option.startsWith("no_") && !exists(option);
        String name = negated ? option.substring("no_".length()) : option;
        if (!exists(name)) {
            // All of Ceph's commands read CEPH_ARGS, and each has options of its own. So an unknown option is ignored,
            // as the library itself would do.
            return;
        }
        if (value.isEmpty() && !Set.of("true", "false").contains(get(name))) {
            throw CephArguments.failure("--" + name + " needs a value");
        }
        if (trySet(name, value.orElse(Boolean.toString(!negated))) < 0) {
            throw CephArguments.failure("Ceph does not accept the value of --" + name);
        }
    }

    private boolean exists(String option) {
        return !Results.is(LibCephFs.ceph_conf_get(mount, CStrings.ofText(option), new byte[1], 1), Errno.ENOENT);
    }

    /** The value, with Ceph's variables such as {@code $name} filled in. */
    String get(String option) {
        byte[] value = new byte[MAX_VALUE_BYTES];
        Results.check(LibCephFs.ceph_conf_get(mount, CStrings.ofText(option), value, value.length));
        return CStrings.toText(value);
    }

    void set(String option, String value) {
        Results.check(trySet(option, value));
    }

    private void setUnlessEmpty(String option, String value) {
        if (!value.isEmpty()) {
            set(option, value);
        }
    }

    private int trySet(String option, String value) {
        return LibCephFs.ceph_conf_set(mount, CStrings.ofText(option), CStrings.ofText(value));
    }
}
