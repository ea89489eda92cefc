package io.hintio.provider.internal;

import java.util.function.Predicate;

/** Recognises the methods of the JDK that treat the default provider specially, and tell no other provider. */
final class Callers {
    private static final String FOREIGN_COPIES = "java.nio.file.CopyMoveHelper";
    private static final int FRAMES_SEARCHED = 16;

    private Callers() {}

    /**
     * Whether a new file or directory must keep other users out, although the caller has not said so. The JDK asks for
     * that only on the default provider when it makes a temporary one. And when it copies or moves a file here from
     * another provider, it does not tell the source's permissions.
     */
    static boolean needsPrivateFile() {
        return any(frame -> frame.getClassName().equals("java.nio.file.TempFileHelper")
                || frame.getClassName().equals(FOREIGN_COPIES));
    }

    /** Whether the caller is {@code Files.readAllBytes}, which shields only the default provider from interrupts. */
    static boolean readsAllBytes() {
        return any(frame -> frame.getClassName().equals("java.nio.file.Files")
                && frame.getMethodName().equals("readAllBytes"));
    }

    /** Whether the caller is {@code Files.copy} or {@code move}, with a target of another provider. */
    static boolean copiesToOtherProvider() {
        return any(frame -> frame.getClassName().equals(FOREIGN_COPIES));
    }

    private static boolean any(Predicate<StackWalker.StackFrame> wanted) {
        return StackWalker.getInstance()
                .walk(frames -> frames.limit(FRAMES_SEARCHED).anyMatch(wanted));
    }
}
