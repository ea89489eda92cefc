package io.hintio.group.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Signal;
import reactor.core.scheduler.Schedulers;

/** Ranks in this JVM, each with a loop of its own. */
record Ranks(List<Member> members, List<Channel> channels) {
    static final Duration PATIENCE = Duration.ofSeconds(60);

    static Ranks of(int size) {
        return of(size, "5m");
    }

    static Ranks of(int size, String timeout) {
        List<String> hosts =
                IntStream.range(0, size).mapToObj(rank -> "h" + rank).toList();
        return of(Fabric.current.members(hosts, Settings.of(Map.of("HINTIO_GROUP_TIMEOUT", timeout))));
    }

    static Ranks of(List<Member> members) {
        return new Ranks(
                members,
                members.stream()
                        .map(member -> member.channel(Schedulers.parallel().createWorker()::schedule))
                        .toList());
    }

    Ranks without(int rank) {
        return new Ranks(
                members,
                channels.stream().filter(channel -> channel.rank() != rank).toList());
    }

    <T> List<Signal<T>> outcomes(Function<Channel, Mono<T>> work) {
        return Flux.fromIterable(channels)
                .flatMapSequential(channel -> work.apply(channel).materialize(), channels.size())
                .collectList()
                .block(PATIENCE);
    }

    <T> List<T> each(Function<Channel, Mono<T>> work) {
        List<Signal<T>> outcomes = outcomes(work);
        assertThat(outcomes).noneMatch(Signal::isOnError);
        return outcomes.stream().map(Signal::get).toList();
    }

    <T> List<T> call(Function<CollectiveCall, Mono<T>> part) {
        return each(channel -> channel.collective("test", part));
    }

    <T> void allFail(ErrorClass errorClass, String text, Function<Channel, Mono<T>> work) {
        assertThat(outcomes(work))
                .allSatisfy(outcome -> assertThat(outcome.getThrowable())
                        .isInstanceOfSatisfying(
                                HintIOException.class,
                                error -> assertThat(error.errorClass())
                                        .as("%s", error)
                                        .isEqualTo(errorClass))
                        .hasMessageContaining(text));
    }
}
