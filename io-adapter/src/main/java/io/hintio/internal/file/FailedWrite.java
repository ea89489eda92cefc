package io.hintio.internal.file;

import io.hintio.core.HintIOException;
import reactor.core.publisher.Mono;

/** Stands for a write that failed on its caller's thread, so that the file's syncs and its close know of it. */
final class FailedWrite extends Operation {
    private FailedWrite(OpenFile file, long offset, long length) {
        super(file, Kind.WRITE, "write", offset, offset + length);
    }

    /** Completes once the file has noted the failure. */
    static Mono<Void> note(OpenFile file, long offset, long length, HintIOException failure) {
        return Mono.create(sink -> file.inOrder(() -> {
            FailedWrite write = new FailedWrite(file, offset, length);
            write.sequence = file.schedule.nextSequence();
            file.faults.writeEnded(write, failure, file.isClosing());
            sink.success();
        }));
    }

    @Override
    protected void start() {
        throw new IllegalStateException("it has been made already");
    }
}
