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
import org.jspecify.annotations.Nullable;

/**
 * Collects the caller's hints from Hadoop's settings. A file's own options beat the configuration, and the
 * configuration beats the read policy.
 */
final class CallerHints {
    static final String PREFIX = "fs.hintio.hint.";

    /**
     * The read policies that select each {@code access_style}. The policies of columnar readers select none. Those
     * readers skip about but read long runs, and the style "random" would end the kernel's read-ahead.
     */
    private static final Map<String, Set<String>> POLICIES_BY_STYLE = Map.of(
            "sequential", Set.of("sequential", "whole-file", "avro", "csv", "json"),
            "random", Set.of("random", "hbase"),
            "", Set.of("default", "adaptive", "vector", "columnar", "orc", "parquet"));

    /**
     * Hadoop's standard options of {@code openFile}. Hadoop 3.3.4 has no such list, so it is repeated here. The
     * compiler copies the constants' values into this class, so it also loads on a Hadoop that lacks them.
     */
    static final Set<String> STANDARD_READ_OPTIONS = Set.of(
            Options.OpenFileOptions.FS_OPTION_OPENFILE_BUFFER_SIZE,
            Options.OpenFileOptions.FS_OPTION_OPENFILE_FOOTER_CACHE,
            Options.OpenFileOptions.FS_OPTION_OPENFILE_LENGTH,
            Options.OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY,
            Options.OpenFileOptions.FS_OPTION_OPENFILE_SPLIT_START,
            Options.OpenFileOptions.FS_OPTION_OPENFILE_SPLIT_END);

    private final Map<String, String> configured;

    /** The hints of a file that has none of its own. Made at the first use, which reports an invalid one. */
    private volatile @Nullable Info usual;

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

    /**
     * Throws {@link IllegalArgumentException} if the caller marked an option as mandatory and hintio does not know it.
     */
    static void rejectUnknown(Set<String> mandatory, Set<String> known, Path path) {
        if (mandatory.isEmpty()) {
            return;
        }
        Set<String> notHints =
                mandatory.stream().filter(key -> !key.startsWith(PREFIX)).collect(Collectors.toSet());
        AbstractFSBuilderImpl.rejectUnknownMandatoryKeys(notHints, known, "for " + path);
    }

    Info with(Map<String, String> ofOneFile) throws IOException {
        if (!ofOneFile.isEmpty()) {
            return merged(ofOneFile);
        }
        Info known = usual;
        if (known == null) {
            known = merged(ofOneFile);
            usual = known;
        }
        return known;
    }

    private Info merged(Map<String, String> ofOneFile) throws IOException {
        // The file's own hints go in first. If a hint is given under several aliases, the first one wins.
        Map<String, String> all = new LinkedHashMap<>(ofOneFile);
        configured.forEach(all::putIfAbsent);
        try {
            return Info.of(all);
        } catch (HintIOException invalid) {
            throw new IOException(PREFIX + "*: " + invalid.getMessage(), invalid);
        }
    }

    Info forReading(Configuration options) throws IOException {
        if (options.size() == 0) {
            return with(Map.of());
        }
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
