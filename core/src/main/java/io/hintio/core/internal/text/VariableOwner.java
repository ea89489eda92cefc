package io.hintio.core.internal.text;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Lets the library list the variables of a {@code Settings} without a public method for it. */
public abstract class VariableOwner {
    protected final Map<String, String> environment;
    protected final Map<String, String> code;
    protected final String prefix;

    protected VariableOwner(Map<String, String> environment, Map<String, String> code, String prefix) {
        this.environment = environment;
        this.code = code;
        this.prefix = prefix;
    }

    /** These members are in a class of their own, because the public subclass would otherwise inherit them. */
    public static final class Variables {
        /** What the name of every setting's variable starts with. */
        public static final String PREFIX = "HINTIO_";

        private Variables() {}

        /**
         * The variables that are addressed to hintio, whether or not anything reads them: those set in code, and the
         * environment's {@code HINTIO_*}. Each name as it was written maps to the name without the application's prefix.
         */
        public static SortedMap<String, String> addressed(VariableOwner owner) {
            SortedMap<String, String> names = new TreeMap<>();
            for (String name : owner.environment.keySet()) {
                if (name.startsWith(owner.prefix + PREFIX)) {
                    names.put(name, name.substring(owner.prefix.length()));
                } else if (name.regionMatches(true, 0, PREFIX, 0, PREFIX.length())) {
                    names.put(name, name);
                }
            }
            for (String name : owner.code.keySet()) {
                names.put(name, name);
            }
            return names;
        }
    }
}
