package io.hintio.provider;

import java.util.function.Predicate;

/** Recognises the methods of the JDK that treat the default provider specially, and tell no other provider. */
final class Callers {
    private static final int FRAMES_SEARCHED = 16;

    private Callers() {}

    /**
     * Whether the caller is {@code Files.createTempFile} or {@code createTempDirectory}. They ask for permissions that
     * keep other users out only on the default provider, and libraries that store secrets rely on those.
     */
    static boolean makesTemporaryFile() {
        return any(frame -> frame.getClassName().equals("java.nio.file.TempFileHelper"));
    }

    /** Whether the caller is {@code Files.readAllBytes}, which shields only the default provider from interrupts. */
    static boolean readsAllBytes() {
        return any(frame -> frame.getClassName().equals("java.nio.file.Files")
                && frame.getMethodName().equals("readAllBytes"));
    }

    /** Whether the caller is {@code Files.copy} or {@code move}, with a target of another provider. */
    static boolean copiesToOtherProvider() {
        return any(frame -> frame.getClassName().equals("java.nio.file.CopyMoveHelper"));
    }

    private static boolean any(Predicate<StackWalker.StackFrame> wanted) {
        return StackWalker.getInstance()
                .walk(frames -> frames.limit(FRAMES_SEARCHED).anyMatch(wanted));
    }
}
