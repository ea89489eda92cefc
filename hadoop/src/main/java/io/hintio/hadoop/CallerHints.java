package io.hintio.hadoop;

import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.impl.AbstractFSBuilderImpl;

/** The caller's info from Hadoop's settings. Strongest first: a file's options, the configuration, the read policy. */
final class CallerHints {
    private static final String PREFIX = "fs.hintio.hint.";

    /**
     * Columnar readers skip about but read long runs, and advising the kernel "random" would end its read-ahead. So
     * their policies choose no style.
     */
    private static final Map<String, Set<String>> POLICIES_BY_STYLE = Map.of(
            "sequential", Set.of("sequential", "whole-file", "avro", "csv", "json"),
            "random", Set.of("random", "hbase"),
            "", Set.of("default", "adaptive", "vector", "columnar", "orc", "parquet"));

    /** Listed here, since Hadoop's own list came after 3.3.4. The compiler copies these constants in. */
    static final Set<String> STANDARD_READ_OPTIONS = Set.of(
            Options.OpenFileOptions.FS_OPTION_OPENFILE_BUFFER_SIZE,
            Options.OpenFileOptions.FS_OPTION_OPENFILE_FOOTER_CACHE,
            Options.OpenFileOptions.FS_OPTION_OPENFILE_LENGTH,
            Options.OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY,
            Options.OpenFileOptions.FS_OPTION_OPENFILE_SPLIT_START,
            Options.OpenFileOptions.FS_OPTION_OPENFILE_SPLIT_END);

    private final Map<String, String> configured;

    CallerHints(Map<String, String> configured) {
        this.configured = configured;
    }

    /** The hints in a configuration, with keys in lower case so that one source can override another. */
    static Map<String, String> in(Configuration conf) {
        Map<String, String> hints = new TreeMap<>();
        new TreeMap<>(conf.getPropsWithPrefix(PREFIX))
                .forEach((key, value) -> hints.put(key.toLowerCase(Locale.ROOT), value.strip()));
        return hints;
    }

    /** Throws {@link IllegalArgumentException} for an option that the caller insists on and that means nothing here. */
    static void rejectUnknown(Set<String> mandatory, Set<String> known, Path path) {
        Set<String> notHints =
                mandatory.stream().filter(key -> !key.startsWith(PREFIX)).collect(Collectors.toSet());
        AbstractFSBuilderImpl.rejectUnknownMandatoryKeys(notHints, known, "for " + path);
    }

    Info with(Map<String, String> ofOneFile) throws IOException {
        // The file's own come first, because the first spelling of a hint wins over its aliases.
        Map<String, String> all = new LinkedHashMap<>(ofOneFile);
        configured.forEach(all::putIfAbsent);
        try {
            return Info.of(all);
        } catch (HintIOException invalid) {
            throw new IOException(PREFIX + "*: " + invalid.getMessage(), invalid);
        }
    }

    Info forReading(Configuration options) throws IOException {
        Info info = with(in(options));
        String style = styleOf(options);
        return style.isEmpty() || info.get("access_style").isPresent() ? info : info.with("access_style", style);
    }

    /** The first known policy of the list decides, as Hadoop specifies. */
    private static String styleOf(Configuration options) {
        for (String policy : options.getTrimmedStrings(Options.OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY)) {
            for (Map.Entry<String, Set<String>> style : POLICIES_BY_STYLE.entrySet()) {
                if (style.getValue().contains(policy.toLowerCase(Locale.ROOT))) {
                    return style.getKey();
                }
            }
        }
        return "";
    }
}
