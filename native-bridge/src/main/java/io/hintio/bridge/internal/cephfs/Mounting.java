package io.hintio.bridge.internal.cephfs;

import static io.hintio.bridge.internal.cephfs.CephFsDriver.NAME;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.SettingValue;
import io.hintio.core.Settings;
import java.time.Duration;

/**
 * One attempt to make a client. The library reports only an errno, so the message is chosen by the step that failed.
 */
final class Mounting {
    /** How often {@code ceph_init} tries the monitors, each time for {@code client_mount_timeout}. */
    private static final int MONITOR_TRIES = 10;

    private final Settings settings;
    private final Duration timeout;
    private volatile String awaited = "its configuration is still being read";

    Mounting(Settings settings, Duration timeout) {
        this.settings = settings;
        this.timeout = timeout;
    }

    /** Blocks. */
    Client mount() {
        CephArguments arguments =
                CephArguments.parse(settings.variable("CEPH_ARGS").orElse(""));
        String named = settings.get(NAME, CephFsDriver.USER);
        String user = (named.isEmpty() ? arguments.user().orElse("admin") : named).replaceFirst("^client\\.", "");
        long[] handle = new long[1];
        Results.check(LibCephFs.ceph_create(handle, CStrings.ofText(user)));
        long mount = handle[0];
        Credentials credentials = null;
        try {
            Configuration configuration = Configuration.load(mount, settings, arguments);
            reachMonitors(mount, configuration, "client." + user);
            credentials = Credentials.of(configuration);
            credentials.applyTo(mount);
            reachFileSystem(mount, configuration, "client." + user);
            return new Client(mount, credentials);
        } catch (RuntimeException failure) {
            LibCephFs.ceph_shutdown(mount);
            if (credentials != null) {
                credentials.free();
            }
            throw failure;
        }
    }

    private void reachMonitors(long mount, Configuration configuration, String user) {
        String monitors = configuration.get("mon_host");
        awaited = "no monitor answers" + (monitors.isEmpty() ? "" : " at " + monitors);
        limitWaits(configuration, timeout.dividedBy(MONITOR_TRIES));
        int result = LibCephFs.ceph_init(mount);
        if (result >= 0) {
            return;
        }
        if (Results.is(result, Errno.ETIMEDOUT)) {
            throw noAnswer();
        }
        if (Results.is(result, Errno.EACCES)
                || Results.is(result, Errno.EPERM)
                || Results.is(result, Errno.EOPNOTSUPP)) {
            throw refusal(
                    ErrorClass.ACCESS,
                    "the Ceph monitors do not accept " + user + ": its key is wrong or missing ("
                            + Keys.source(configuration) + ")",
                    result);
        }
        throw refusal(
                ErrorClass.CONFIGURATION,
                monitors.isEmpty()
                        ? "the Ceph configuration names no monitor that can be used; set mon_host"
                        : "no Ceph client can start as " + user + " with mon_host " + monitors + " and "
                                + Keys.source(configuration),
                result);
    }

    private void reachFileSystem(long mount, Configuration configuration, String user) {
        String name = configuration.get("client_fs");
        String fileSystem = name.isEmpty() ? "the default file system" : "the file system " + name;
        String root = configuration.get("client_mountpoint");
        awaited = "no metadata server of " + fileSystem + " answers";
        limitWaits(configuration, timeout);
        int result = LibCephFs.ceph_mount(mount, CStrings.ofText(root));
        if (Results.is(result, Errno.ETIMEDOUT)) {
            throw noAnswer();
        }
        if (Results.is(result, Errno.EACCES) || Results.is(result, Errno.EPERM)) {
            throw refusal(
                    ErrorClass.ACCESS,
                    user + " may not use " + root + " of " + fileSystem + "; see its caps and HINTIO_CEPHFS_ROOT",
                    result);
        }
        if (result < 0) {
            throw refusal(
                    ErrorClass.CONFIGURATION,
                    "the Ceph cluster does not give " + user + " the directory " + root + " of " + fileSystem
                            + "; see HINTIO_CEPHFS_FS and HINTIO_CEPHFS_ROOT",
                    result);
        }
    }

    /**
     * Limits the library's own waits to a little more than this. The caller's deadline is what reports the error; this
     * limit only makes an abandoned attempt end soon afterwards.
     */
    private static void limitWaits(Configuration configuration, Duration limit) {
        configuration.set("client_mount_timeout", Long.toString(limit.toSeconds() + 1));
    }

    /** It has no errno, since callers would take {@code ENOENT} or {@code EACCES} to be about their file. */
    private static HintIOException refusal(ErrorClass errorClass, String reason, int result) {
        return new HintIOException(
                errorClass, reason + ": " + Results.failure(result).reason());
    }

    /** The error for an attempt whose time is up. */
    HintIOException noAnswer() {
        return noAnswer(settings, awaited);
    }

    static HintIOException noAnswer(Settings settings, String detail) {
        SettingValue limit = settings.describe(NAME, CephFsDriver.CONNECT_TIMEOUT);
        return new HintIOException(
                ErrorClass.IO,
                "the Ceph cluster has not answered within " + limit.value() + " (" + limit.variable() + "): " + detail,
                Errno.ETIMEDOUT,
                null);
    }
}
