package io.hintio.internal.names;

import io.hintio.internal.mount.Cancellation;
import io.hintio.internal.mount.FileName;
import io.hintio.internal.runtime.Loop;

/**
 * One caller's request about a name.
 *
 * @param loop the loop that the caller gets its signals on
 */
public record NameRequest(FileName name, Loop loop, Cancellation cancellation) {
    /** The same caller's request about another name. */
    public NameRequest about(FileName other) {
        return new NameRequest(other, loop, cancellation);
    }
}
