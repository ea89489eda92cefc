package io.hintio.internal.partner;

import io.hintio.internal.mount.FileName;

/** What a {@code local:} name stands for. */
record Target(LocalDevice device, Primary primary) {
    FileName resolved(FileName given) {
        return given.resolvedTo(primary.path(), LocalFileSystem.NAME);
    }

    boolean isTop() {
        return primary.name().isEmpty();
    }

    /** For a single caller, which can reach only the partners on this host. */
    Retirement retirement() {
        return new Retirement(primary, device.partners(null));
    }
}
