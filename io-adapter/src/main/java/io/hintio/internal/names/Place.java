package io.hintio.internal.names;

import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.internal.mount.Caller;
import io.hintio.internal.mount.Location;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.mount.StaleNames;
import io.hintio.internal.mount.StartedDriver;
import io.hintio.internal.mount.Trait;
import io.hintio.spi.Namespace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A located name, with the driver whose calls serve it. */
public record Place(Location location, StartedDriver driver) {
    /** A blocking call on a name. */
    @FunctionalInterface
    public interface Look<T extends @Nullable Object> {
        T on(Namespace namespace, Path path) throws IOException;
    }

    /** The same without a result. */
    @FunctionalInterface
    public interface Change {
        void on(Namespace namespace, Path path) throws IOException;
    }

    /** Does the work on what the server has under the name now. */
    public <T> T call(NameCall kind, Caller caller, Look<T> work) {
        return caller.call(
                location.mount(), kind, location.target(), () -> kind == NameCall.MKDIR ? creating(work) : now(work));
    }

    public void change(NameCall kind, Caller caller, Change change) {
        call(kind, caller, (namespace, path) -> {
            change.on(namespace, path);
            return path;
        });
    }

    /** Fails, with no errno, if the mount's client has only pretended to change the attribute. Blocks. */
    void requireKept(String attribute, Predicate<FileInfo> kept) throws IOException {
        if (location.mount().trust().has(Trait.IGNORES_MODES)) {
            location.mount().count(NameCall.STAT, 1);
            if (!kept.test(driver.namespace().stat(location.target()))) {
                throw new HintIOException(
                        ErrorClass.UNSUPPORTED_OPERATION, "this mount cannot give a file that " + attribute);
            }
        }
    }

    private <T> T creating(Look<T> work) throws IOException {
        Namespace namespace = driver.namespace();
        return StaleNames.retrying(
                location.mount(), namespace, location.target(), () -> work.on(namespace, location.target()));
    }

    /** As {@link #call}, as part of a call that has begun. */
    <T extends @Nullable Object> T now(Look<T> work) throws IOException {
        Namespace namespace = driver.namespace();
        return StaleNames.call(
                location.mount(), namespace, location.target(), () -> work.on(namespace, location.target()));
    }
}
