package io.hintio.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

class ChainTest {
    private final CompletableFuture<String> first = new CompletableFuture<>();
    private final CompletableFuture<String> second = new CompletableFuture<>();

    @Test
    void aStepWhoseInputIsKnownRunsAtOnce() {
        List<String> seen = new ArrayList<>();

        Chain.from(Mono.just("a")).next(value -> Mono.just(seen.add(value)));

        assertThat(seen).containsExactly("a");
    }

    @Test
    void theStepsOfAnInnerChainRunBeforeTheRestOfTheOuterOne() {
        CompletableFuture<String> result = Chain.from(Mono.just(""))
                .next(none -> Chain.from(Mono.fromFuture(first)).next(text -> Mono.just(text + "b")))
                .next(text -> Chain.from(Mono.fromFuture(second))
                        .next(more -> Mono.just(text + more))
                        .next(both -> Mono.just(both + "d")))
                .next(text -> Mono.just(text + "e"))
                .toFuture();

        first.complete("a");
        assertThat(result).isNotDone();
        second.complete("c");

        assertThat(result).isCompletedWithValue("abcde");
    }

    @Test
    void aFailureSkipsStepsUntilOneRecovers() {
        CompletableFuture<String> result = Chain.from(Mono.fromFuture(first))
                .next(text -> Mono.just("not skipped"))
                .recover(failure -> Mono.just(failure.getMessage()))
                .recover(failure -> Mono.just("recovered twice"))
                .next(text -> Mono.just(text + " and on"))
                .toFuture();

        first.completeExceptionally(new IllegalStateException("failed"));

        assertThat(result).isCompletedWithValue("failed and on");
    }

    @Test
    void anEmptyStepEndsTheChainEmpty() {
        Mono<String> chain =
                Chain.from(Mono.just("a")).next(text -> Mono.empty()).next(none -> Mono.just("b"));

        assertThat(chain.toFuture()).isCompletedWithValue(null);
    }

    @Test
    void aFatalErrorOfAStepBecomesTheFailure() {
        LinkageError fatal = new LinkageError("a class is missing");
        List<Throwable> endings = new ArrayList<>();
        Mono<String> chain = Chain.from(Mono.fromFuture(first)).next(text -> {
            throw fatal;
        });
        Ending.of(chain, (value, failure) -> endings.add(failure));

        first.complete("a");

        assertThat(endings).containsExactly(fatal);
    }
}
