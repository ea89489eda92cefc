package io.hintio.core.internal.select;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Setting;
import io.hintio.core.Settings;
import io.hintio.core.internal.text.Logs;
import io.hintio.core.internal.text.Printable;
import io.hintio.core.internal.text.Spelling;
import io.hintio.core.spi.Component;
import io.hintio.core.spi.UnavailableException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * The components of one kind, filtered and ranked once, to be asked for each file. Immutable. Ties go by name, so that
 * all ranks of a job choose alike whatever the order of their class paths.
 *
 * @param <C> the kind of component
 */
public final class Selector<C extends Component> {
    private static final Logger LOG = Logs.of(Selector.class);

    private final String kind;
    private final String filterText;
    private final Map<String, Integer> priorities = new HashMap<>();
    private final List<C> all;
    private final List<C> allowed;

    private Selector(String kind, List<C> found, Setting<AllowList> filter, Settings settings) {
        AllowList list = settings.get(filter);
        this.kind = kind;
        this.filterText = filter.variable() + "=" + list;
        for (C component : found) {
            if (priorities.put(component.name(), settings.get(prioritySetting(component))) != null) {
                throw failure("two " + kind + "s on the class path are named " + component.name());
            }
        }
        List<C> ranked = new ArrayList<>(found);
        ranked.sort(this::rank);
        this.all = List.copyOf(ranked);
        ranked.removeIf(it -> !list.allows(it.name()));
        this.allowed = List.copyOf(ranked);
        for (String name : list.names()) {
            if (names().stream().anyMatch(name::equalsIgnoreCase)) {
                continue;
            }
            if (!list.excludes()) {
                throw failure(filterText + ": " + unknown(name));
            }
            LOG.warn("{}", Printable.of(filterText + ": " + unknown(name)));
        }
    }

    private int rank(C one, C other) {
        int byPriority = Integer.compare(priority(other), priority(one));
        return byPriority != 0 ? byPriority : one.name().compareTo(other.name());
    }

    /**
     * Ranks the components that were found.
     *
     * @param kind what they are, such as {@code driver}, for messages
     * @throws HintIOException {@code CONFIGURATION} if the filter includes a name that does not exist
     */
    public static <C extends Component> Selector<C> of(
            String kind, List<C> found, Setting<AllowList> filter, Settings settings) {
        return new Selector<>(kind, found, filter, settings);
    }

    /** The setting that overrides a component's priority. It has no general form. */
    public static Setting<Integer> prioritySetting(Component component) {
        return Setting.integer(
                component.name().toUpperCase(Locale.ROOT).replace('-', '_') + "_PRIORITY",
                component.priority(),
                Integer.MIN_VALUE,
                Integer.MAX_VALUE,
                "The priority of " + component.name() + "; the highest among the willing wins.");
    }

    /** Every component, best first. */
    public List<C> all() {
        return all;
    }

    /** The components that the filter lets through, best first. */
    public List<C> allowed() {
        return allowed;
    }

    /** The component's priority after any override. */
    public int priority(C component) {
        return Objects.requireNonNull(priorities.get(component.name()));
    }

    /**
     * Asks the allowed components in the order of their priority, until one is willing.
     *
     * @throws HintIOException {@code CONFIGURATION}, with each component's reason, if none is willing
     */
    public <M> Selection<C, M> select(Query<C, M> ask) {
        boolean debug = LOG.isDebugEnabled();
        @Nullable Throwable[] refusals = new Throwable[allowed.size()];
        for (int i = 0; i < refusals.length; i++) {
            M offer = offer(i, ask, refusals, debug);
            if (offer != null) {
                Selection<C, M> best = new Selection<>(this, allowed.get(i), offer, false, refusals);
                if (debug) {
                    LOG.debug(
                            "{} {} is selected; the others: {}",
                            kind,
                            best.component().name(),
                            best.reasons());
                }
                return best;
            }
        }
        throw failure("no " + kind + " can serve: "
                + reasons(null, false, refusals).entrySet().stream()
                        .map(it -> it.getKey() + " " + it.getValue())
                        .collect(Collectors.joining("; ")));
    }

    /**
     * Asks only the component of this name, in any letter case. There is no fallback.
     *
     * @throws HintIOException {@code CONFIGURATION} if it does not exist, is filtered out or is not willing
     */
    public <M> Selection<C, M> selectNamed(String name, Query<C, M> ask) {
        for (int i = 0; i < allowed.size(); i++) {
            C candidate = allowed.get(i);
            if (candidate.name().equalsIgnoreCase(name)) {
                @Nullable Throwable[] refusals = new Throwable[allowed.size()];
                M offer = offer(i, ask, refusals, LOG.isDebugEnabled());
                if (offer != null) {
                    return new Selection<>(this, candidate, offer, true, refusals);
                }
                Throwable refusal = Objects.requireNonNull(refusals[i]);
                String reason = kind + " " + candidate.name() + " " + words(refusal) + "; " + existing();
                throw new HintIOException(ErrorClass.CONFIGURATION, reason, null, refusal);
            }
        }
        boolean exists = names().stream().anyMatch(name::equalsIgnoreCase);
        throw failure(exists ? kind + " " + name + " is excluded by " + filterText + "; " + existing() : unknown(name));
    }

    private <M> @Nullable M offer(int index, Query<C, M> ask, @Nullable Throwable[] refusals, boolean debug) {
        C candidate = allowed.get(index);
        Throwable refusal = ask.knownRefusal(candidate);
        if (refusal == null) {
            try {
                M offer = Objects.requireNonNull(ask.ask(candidate), "it offered nothing");
                if (debug) {
                    LOG.debug("{} {} is willing, with priority {}", kind, candidate.name(), priority(candidate));
                }
                return offer;
            } catch (Exception | LinkageError thrown) {
                refusal = thrown;
            }
        }
        refusals[index] = refusal;
        if (debug) {
            LOG.debug("{} {} {}", kind, candidate.name(), words(refusal));
        }
        return null;
    }

    Map<String, String> reasons(@Nullable C winner, boolean named, @Nullable Throwable[] refusals) {
        Map<String, String> reasons = new LinkedHashMap<>();
        for (C other : all) {
            int index = allowed.indexOf(other);
            Throwable refusal = index < 0 ? null : refusals[index];
            if (index < 0) {
                reasons.put(other.name(), "is excluded by " + filterText);
            } else if (refusal != null) {
                reasons.put(other.name(), words(refusal));
            } else if (winner != null && !other.equals(winner)) {
                reasons.put(
                        other.name(), named ? "was not asked: " + winner.name() + " is named" : lost(other, winner));
            }
        }
        return Collections.unmodifiableMap(reasons);
    }

    private String lost(C loser, C winner) {
        return priority(loser) == priority(winner)
                ? "lost to " + winner.name() + " by name, at the same priority " + priority(winner)
                : "lost to " + winner.name() + ": priority " + priority(loser) + " against " + priority(winner);
    }

    private static String words(Throwable refusal) {
        if (refusal instanceof UnavailableException e) {
            return Printable.of("declined: " + e.reason() + (e.remedy().isEmpty() ? "" : " (" + e.remedy() + ")"));
        }
        return Printable.of("failed: " + refusal);
    }

    private List<String> names() {
        return all.stream().map(Component::name).toList();
    }

    private String unknown(String name) {
        return "there is no " + kind + " " + name + Spelling.suggestion(name, names()) + "; " + existing();
    }

    private String existing() {
        return "the " + kind + "s are " + String.join(", ", names());
    }

    private static HintIOException failure(String reason) {
        return new HintIOException(ErrorClass.CONFIGURATION, reason);
    }
}
