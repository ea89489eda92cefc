package io.hintio.internal.mount;

import org.jspecify.annotations.Nullable;

/**
 * A queue of calls in the order of their arrival. The links are fields of the calls themselves, so that queueing a
 * transfer allocates nothing.
 */
final class CallList {
    private @Nullable MountCall first;
    private @Nullable MountCall last;

    @Nullable
    MountCall first() {
        return first;
    }

    boolean isEmpty() {
        return first == null;
    }

    void add(MountCall call) {
        call.list = this;
        call.previous = last;
        if (last == null) {
            first = call;
        } else {
            last.next = call;
        }
        last = call;
    }

    /** Returns whether the call was in this list. */
    boolean remove(MountCall call) {
        if (call.list != this) {
            return false;
        }
        if (call.previous == null) {
            first = call.next;
        } else {
            call.previous.next = call.next;
        }
        if (call.next == null) {
            last = call.previous;
        } else {
            call.next.previous = call.previous;
        }
        call.list = null;
        call.previous = null;
        call.next = null;
        return true;
    }
}
