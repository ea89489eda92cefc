package io.hintio.core.internal.text;

import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The C library's words for each errno, in the language of the locale. They are all that most JDK exceptions keep. */
public final class Strerror {
    private static volatile @Nullable IntFunction<String> library;

    private Strerror() {}

    /** For the native code, once it is loaded. */
    public static void install(IntFunction<String> strerror) {
        library = strerror;
    }

    /** Null without native code. */
    public static @Nullable String of(int errno) {
        IntFunction<String> strerror = library;
        return strerror == null ? null : strerror.apply(errno);
    }
}
