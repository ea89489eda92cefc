package io.hintio.group.internal;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Carries one rank's error to the others with its class, errno, operation, path and offset. */
final class Failure {
    static final Codec<HintIOException> CODEC = Codec.of(Failure::write, Failure::read);

    static final Codec<Optional<HintIOException>> OPTIONAL = CODEC.optional();

    private static final int MAX_TEXT_LENGTH = 16_384;

    private Failure() {}

    /** The error as every rank will report it. */
    static HintIOException onRank(int rank, Throwable error) {
        HintIOException known = of(error);
        return known.withReason("rank " + rank + ": " + known.reason());
    }

    static HintIOException of(Throwable error) {
        return error instanceof HintIOException known
                ? known
                : new HintIOException(ErrorClass.IO, error.toString(), null, error);
    }

    private static void write(MessageWriter out, HintIOException error) {
        out.writeEnum(error.errorClass())
                .writeString(shortened(error.reason()))
                .writeInt(error.errno().map(Errno::number).orElse(0))
                .writeString(error.operation().orElse(""))
                .writeString(shortened(error.path().orElse("")))
                .writeLong(error.offset().orElse(-1));
    }

    private static HintIOException read(MessageReader in) {
        ErrorClass errorClass = in.readEnum(ErrorClass.values());
        String reason = in.readString();
        @Nullable Errno errno = Errno.of(in.readInt()).orElse(null);
        String operation = in.readString();
        String path = in.readString();
        long offset = in.readLong();
        HintIOException error = new HintIOException(errorClass, reason, errno, null);
        return operation.isEmpty() ? error : error.during(operation, path, offset);
    }

    private static String shortened(String text) {
        return text.substring(0, Math.min(text.length(), MAX_TEXT_LENGTH));
    }
}
