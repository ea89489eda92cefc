package io.hintio.internal.partner;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.devices.Device;
import io.hintio.internal.partner.CopyRequest.Step;
import io.hintio.internal.runtime.Failures;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;

/**
 * A paired device as the owner of a file sees it. Each method sends a {@link CopyRequest} and waits for the answer.
 * Its errors name the device.
 *
 * @param reachable false if every request fails because no rank runs on that host
 */
record Partner(Device owner, Device holder, boolean reachable, Function<CopyRequest, ByteBuffer> send) {
    /** A partner on a host where the group has no rank. */
    static Partner outOfReach(Device owner, Device holder) {
        return new Partner(owner, holder, false, request -> {
            throw noRankOn(holder);
        });
    }

    void requireReachable() {
        if (!reachable) {
            throw noRankOn(holder);
        }
    }

    /** Empty if there is no copy. */
    Optional<CopyHeader> describe(String name) {
        return Optional.of(ask(Step.DESCRIBE, name, ""))
                .filter(ByteBuffer::hasRemaining)
                .map(CopyHeader::decode);
    }

    ByteBuffer read(String name, long offset) {
        return ask(Step.READ, name, "", offset, ByteBuffer.allocate(0));
    }

    Draft begin(String name) {
        return new Draft(this, name, UTF_8.decode(ask(Step.BEGIN, name, "")).toString());
    }

    void mark(String name, CopyState state) {
        ask(Step.MARK, name, "", 0, ByteBuffer.wrap(state.bytes()));
    }

    /** Removes the copy, and gives whether there was one. */
    boolean retire(String name) {
        return ask(Step.RETIRE, name, "").hasRemaining();
    }

    /**
     * The host and path of the copy, for messages. A user can then fetch by hand a copy that hintio will not restore.
     */
    String locate(String name) {
        Path copy = ReservedDirectory.copyPath(holder.directory(), CopyStore.ownerName(owner, holder), name);
        return holder.host() + ":" + copy;
    }

    private ByteBuffer ask(Step step, String name, String draft) {
        return ask(step, name, draft, 0, ByteBuffer.allocate(0));
    }

    private ByteBuffer ask(Step step, String name, String draft, long offset, ByteBuffer bytes) {
        try {
            return send.apply(new CopyRequest(step, owner, name, draft, offset, bytes));
        } catch (RuntimeException thrown) {
            HintIOException failure = Failures.of(thrown);
            throw failure.withReason("partner " + holder + ": " + failure.reason());
        }
    }

    private static HintIOException noRankOn(Device holder) {
        return new HintIOException(
                ErrorClass.CONFIGURATION,
                "the partner host " + holder.host() + " has no rank in the group; open the file with a group that has"
                        + " one, or without hintio_partner_copy");
    }

    /** A new copy that is still being written. Nothing reads it before it is published. */
    record Draft(Partner partner, String name, String id) {
        void write(long offset, ByteBuffer chunk) {
            partner.ask(Step.WRITE, name, id, offset, chunk);
        }

        void finish(CopyHeader header) {
            partner.ask(Step.FINISH, name, id, 0, header.encode());
        }

        void publish() {
            partner.ask(Step.PUBLISH, name, id);
        }

        void discard() {
            partner.ask(Step.DISCARD, name, id);
        }
    }
}
