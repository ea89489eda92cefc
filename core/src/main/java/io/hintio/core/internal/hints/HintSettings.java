package io.hintio.core.internal.hints;

import io.hintio.core.Setting;
import java.util.List;

/** The settings that steer the reading of hints. */
public final class HintSettings {
    /** How the hint file is read. */
    public enum Syntax {
        /** As people write it: with units, trailing comments, any line end and path lines. */
        HINTIO,
        /** Exactly as ROMIO reads it. */
        ROMIO
    }

    public static final Setting<String> HINTS =
            Setting.text("HINTS", "Hints that beat the hint file, as pattern:key=value:key=value,pattern:key=value.");

    public static final Setting<Boolean> STRICT =
            Setting.bool("STRICT", false, "Fail an open whose hints would cause a warning.");

    public static final Setting<Syntax> HINT_SYNTAX = Setting.choice(
            "HINT_SYNTAX", Syntax.HINTIO, "With romio, read the hint file exactly as ROMIO does, faults included.");

    public static final Setting<Long> MAX_BUFFER = Setting.size(
            "MAX_BUFFER", 256L << 20, 4096, 1L << 30, "The cap on every buffer size that a hint asks for.");

    public static final List<Setting<?>> ALL = List.of(HINTS, STRICT, HINT_SYNTAX, MAX_BUFFER);

    private HintSettings() {}
}
