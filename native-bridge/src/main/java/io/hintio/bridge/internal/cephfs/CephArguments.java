package io.hintio.bridge.internal.cephfs;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Parses the options in {@code CEPH_ARGS}. The library's own parser is not used, because it ends the process if a value
 * is missing. It also ignores the user and the configuration file, which Ceph's commands do take from that variable.
 */
final class CephArguments {
    private static final String USER = "id";
    private static final String FILE = "conf";
    private static final Map<String, String> ALIASES = Map.of(
            "n",
            USER,
            "name",
            USER,
            "user",
            USER,
            "i",
            USER,
            "c",
            FILE,
            "m",
            "mon_host",
            "k",
            "keyring",
            "K",
            "keyfile",
            "r",
            "client_mountpoint");

    /** It may hold a key, which is why this class is no record and has no {@code toString}. */
    private final Map<String, Optional<String>> options;

    private CephArguments(Map<String, Optional<String>> options) {
        this.options = options;
    }

    static CephArguments parse(String text) {
        Deque<String> words = new ArrayDeque<>(
                text.isBlank() ? List.of() : List.of(text.strip().split("\\s+")));
        Map<String, Optional<String>> options = new LinkedHashMap<>();
        for (int count = 1; !words.isEmpty(); count++) {
            String word = words.remove();
            if (!word.startsWith("-")) {
                // The word may be a key, so it is not shown.
                throw failure("its option number " + count + " does not start with a dash");
            }
            String[] parts = word.replaceFirst("^--?", "").split("=", 2);
            String name = parts[0].replace('-', '_');
            boolean valueFollows = !words.isEmpty() && !words.element().matches("-\\D.*");
            options.put(
                    ALIASES.getOrDefault(name, name),
                    parts.length == 2
                            ? Optional.of(parts[1])
                            : valueFollows ? Optional.of(words.remove()) : Optional.empty());
        }
        if (!options.getOrDefault("cluster", Optional.empty()).orElse("ceph").equals("ceph")) {
            throw failure("--cluster is not supported; name that cluster's configuration file and keyring");
        }
        options.remove("cluster");
        return new CephArguments(options);
    }

    Optional<String> user() {
        return valueOf(USER);
    }

    Optional<String> file() {
        return valueOf(FILE);
    }

    /** The options of Ceph's configuration, by name. One without a value is a switch. */
    Map<String, Optional<String>> configuration() {
        Map<String, Optional<String>> rest = new LinkedHashMap<>(options);
        rest.keySet().removeAll(List.of(USER, FILE));
        return rest;
    }

    private Optional<String> valueOf(String name) {
        return Optional.ofNullable(options.get(name))
                .map(value -> value.orElseThrow(() -> failure("--" + name + " needs a value")));
    }

    static HintIOException failure(String reason) {
        return new HintIOException(ErrorClass.CONFIGURATION, "CEPH_ARGS is not valid: " + reason);
    }
}
