package io.hintio.core.internal.hints;

/**
 * One value for one hint, read and validated.
 *
 * @param name the canonical name, or an unknown key as it was written
 * @param text the value in canonical spelling
 * @param value the typed value; for an unknown key its text
 * @param valid if false, {@code text} and {@code value} are a default that stands in for what was written
 * @param remark why it is invalid, capped, implied or unchanged; otherwise empty
 */
record Entry(String name, String text, Object value, Origin origin, boolean valid, String remark) {
    static <T> Entry of(HintKey<T> key, T value, Origin origin) {
        return new Entry(key.name(), key.type.formatter().apply(value), value, origin, true, "");
    }

    static <T> Entry defaultOf(HintKey<T> key) {
        return of(key, key.defaultValue, Origin.of(Origin.Level.DEFAULT));
    }

    static Entry unknown(String name, String text, Origin origin) {
        return new Entry(name, text, text, origin, true, "");
    }

    /** This default in place of an invalid value. */
    Entry standingInFor(Origin invalid, String why) {
        return new Entry(name, text, value, invalid, false, why);
    }

    Entry withRemark(String remark) {
        return new Entry(name, text, value, origin, valid, remark);
    }
}
