package io.hintio.internal.partner;

import io.hintio.core.internal.devices.Device;
import io.hintio.core.internal.devices.HostName;
import io.hintio.group.internal.Codec;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/**
 * A request from a file's owner to the device that holds its copy. The holder keeps no file open between two requests,
 * because the owner may die at any time.
 *
 * @param owner the primary's device
 * @param name the primary's path under that device
 * @param draft the work file that {@code BEGIN} answered with, for the steps that need it
 * @param offset a position in the content, plus the length of the header's part for the access
 */
record CopyRequest(Step step, Device owner, String name, String draft, long offset, ByteBuffer bytes) {
    static final Codec<CopyRequest> CODEC = Codec.of(
            (out, request) -> out.writeEnum(request.step)
                    .writeString(request.owner.host().text())
                    .writeString(request.owner.directory().toString())
                    .writeString(request.name)
                    .writeString(request.draft)
                    .writeLong(request.offset)
                    .writeBytes(request.bytes),
            in -> new CopyRequest(
                    in.readEnum(Step.values()),
                    new Device(HostName.of(in.readString()), Path.of(in.readString())),
                    in.readString(),
                    in.readString(),
                    in.readLong(),
                    in.readBytes()));

    static final Codec<ByteBuffer> ANSWER = Codec.of((out, bytes) -> out.writeBytes(bytes), in -> in.readBytes());

    enum Step {
        /** Answers with the copy's header, or with nothing if there is no copy. */
        DESCRIBE,
        /** Answers with a chunk of the content. */
        READ,
        /** Starts a draft and answers with its name. */
        BEGIN,
        /** Adds a chunk to the draft. */
        WRITE,
        /** Checks the draft against the header given, and syncs both. */
        FINISH,
        /** Renames the draft over the copy. */
        PUBLISH,
        DISCARD,
        /** Sets the copy's state to the one given, unless it already has a later one. */
        MARK,
        /** Removes the copy, and answers with a byte if there was one. */
        RETIRE
    }
}
