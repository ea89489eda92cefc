package io.hintio.internal.collective;

import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.plan.Aggregators;
import io.hintio.core.internal.signal.Ending;
import io.hintio.core.internal.text.InfoLimits;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.open.Report;
import io.hintio.internal.open.SoloSession;
import io.hintio.internal.reactive.Adapter;
import io.hintio.internal.reactive.Cleanup;
import io.hintio.internal.reactive.LoopFile;
import io.hintio.internal.runtime.Failures;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** One rank's part in a file that several opened together. */
final class GroupSession implements ReactiveSession {
    private static final String CUT_SHORT = " ...";

    private final OpenFile file;

    private final Team team;
    private final Aggregators aggregators;

    private final SoloSession own;
    private final boolean first;
    private final AtomicBoolean ownCloseBegun = new AtomicBoolean();

    /** {@code first} is true on the one rank that renames or deletes the file at the end. */
    GroupSession(SoloSession own, Team team, Aggregators aggregators, boolean first) {
        this.own = own;
        this.file = own.file();
        this.team = team;
        this.aggregators = aggregators;

        this.first = first;
    }

    @Override
    public OpenFile file() {
        return file;
    }

    @Override
    public Optional<Team> team() {
        return Optional.of(team);
    }

    @Override
    public Hints hints() {
        String ranks = aggregators.ranks().stream().map(String::valueOf).collect(Collectors.joining(" "));
        if (ranks.length() > InfoLimits.MAX_VALUE_LENGTH) {
            ranks = ranks.substring(0, ranks.lastIndexOf(' ', InfoLimits.MAX_VALUE_LENGTH - CUT_SHORT.length()))
                    + CUT_SHORT;
        }
        Info actual = file.layout()
                .with(
                        HintTable.CB_NODES.name(),
                        String.valueOf(aggregators.ranks().size()))
                .with(HintTable.ROMIO_AGGREGATOR_LIST.name(), ranks);
        return Report.ofFile(file, actual, aggregators.warning().stream().toList());
    }

    @Override
    public boolean printsHints() {
        return team.rank() == 0;
    }

    @Override
    public Mono<Void> sync(LoopFile same) {
        return team.sync();
    }

    @Override
    public void close(boolean commit) {
        Adapter.await(closeTogether(commit));
    }

    @Override
    public void closeLater(boolean commit, Consumer<@Nullable Throwable> then) {
        Ending.of(() -> closeTogether(commit), (nothing, failure) -> then.accept(failure));
    }

    private Mono<Void> closeTogether(boolean commit) {
        // The wait for other ranks' unfinished writes comes after the collective close. Inside it, two ranks would each
        // find the other still busy in a call.
        return Cleanup.always(closeWithOthers(commit), team.strayWritesEnded());
    }

    private Mono<Void> closeWithOthers(boolean commit) {
        if (!commit) {
            team.abandon();
            return closeOwn(false);
        }
        boolean nameChanges = file.spec().has(Mode.REPLACE) || file.spec().has(Mode.DELETE_ON_CLOSE);
        Mono<Void> together = team.close(call -> {
            Mono<Void> mine = closeOwn(true).onErrorMap(Failures::of);
            if (!nameChanges) {
                return mine;
            }
            return first ? call.barrier().then(mine) : mine.then(call.barrier());
        });
        return Cleanup.onError(together, closeOwn(false));
    }

    private Mono<Void> closeOwn(boolean commit) {
        return Mono.defer(() -> {
            if (ownCloseBegun.getAndSet(true)) {
                return Mono.empty();
            }
            boolean durable = commit && file.spec().has(Mode.REPLACE);
            return Adapter.ofCallback(then -> {
                if (first) {
                    own.closeLater(commit, then);
                } else {
                    own.afterSettling(() -> file.beginClosing().close(durable), then);
                }
            });
        });
    }
}
