package io.hintio.core.internal.devices;

import java.nio.file.Path;

/** A directory on a host. */
public record Device(HostName host, Path directory) {
    /** Whether both can name the same directory of the same host. */
    public boolean matches(Device other) {
        return directory.equals(other.directory) && host.matches(other.host);
    }

    @Override
    public String toString() {
        return host + ":" + directory;
    }
}
