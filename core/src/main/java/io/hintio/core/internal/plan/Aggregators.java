package io.hintio.core.internal.plan;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The ranks that do a collective's I/O, chosen as ROMIO chooses them.
 *
 * @param ranks at least one, in the order of their file domains
 * @param warning what was wrong with {@code cb_config_list}, if anything
 */
public record Aggregators(List<Integer> ranks, Optional<String> warning) {
    private static final String ANY = "*";
    private static final String ONE_PER_HOST = "*:1";
    private static final Pattern ENTRY = Pattern.compile("(\\*|[^\\s:*]+)(?:\\s*:\\s*(\\*|[0-9]{1,9}))?");

    /**
     * Applies {@code cb_config_list} and {@code cb_nodes}.
     *
     * @param hosts each rank's host name
     * @param cbNodes the most to choose; zero or less sets no limit
     */
    public static Aggregators choose(List<String> hosts, String configList, long cbNodes) {
        List<Integer> picked = new ArrayList<>();
        Optional<String> warning = pick(hosts, configList.strip(), picked);
        if (picked.isEmpty()) {
            String fault = warning.orElse("cb_config_list " + configList + " chooses none of this group's ranks");
            return new Aggregators(
                    choose(hosts, ONE_PER_HOST, cbNodes).ranks(), Optional.of(fault + "; using " + ONE_PER_HOST));
        }
        int count = cbNodes <= 0 ? picked.size() : (int) Math.min(cbNodes, picked.size());
        return new Aggregators(List.copyOf(picked.subList(0, count)), warning);
    }

    private static Optional<String> pick(List<String> hosts, String configList, List<Integer> picked) {
        if (configList.equals("*:*")) {
            IntStream.range(0, hosts.size()).forEach(picked::add);
            return Optional.empty();
        }
        Map<String, List<Integer>> unused = new LinkedHashMap<>();
        for (int rank = 0; rank < hosts.size(); rank++) {
            unused.computeIfAbsent(hosts.get(rank).toLowerCase(Locale.ROOT), host -> new ArrayList<>())
                    .add(rank);
        }
        for (String text : configList.split(",", -1)) {
            if (text.isBlank()) {
                continue;
            }
            Matcher entry = ENTRY.matcher(text.strip());
            if (!entry.matches()) {
                return Optional.of("cb_config_list is ignored from \"" + text
                        + "\" on: an entry is host or host:count, where each is a whole name or number, or *");
            }
            String host = entry.group(1).toLowerCase(Locale.ROOT);
            String count = entry.group(2) == null ? "1" : entry.group(2);
            int most = count.equals(ANY) ? Integer.MAX_VALUE : Integer.parseInt(count);
            for (String name : host.equals(ANY) ? List.copyOf(unused.keySet()) : List.of(host)) {
                unused.getOrDefault(name, List.of()).stream().limit(most).forEach(picked::add);
                unused.remove(name);
            }
        }
        return Optional.empty();
    }
}
