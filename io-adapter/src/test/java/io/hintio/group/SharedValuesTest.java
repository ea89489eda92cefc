package io.hintio.group;

import static io.hintio.group.Reduction.MAX;
import static io.hintio.group.Reduction.MIN;
import static io.hintio.group.Reduction.SUM;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Settings;
import io.hintio.testing.Eventually;
import io.hintio.testing.Fixtures;
import io.hintio.testing.TcpGroups;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The values that ranks pass to each other, within a JVM and over TCP. */
class SharedValuesTest {
    private static final List<String> HOSTS = List.of("a", "b", "a", "c", "b");

    private final TcpGroups tcp = new TcpGroups();
    private List<Group> groups;

    private void form(boolean overTcp, String... variablesAndValues) {
        Settings settings = Fixtures.settings(variablesAndValues);
        groups = overTcp ? tcp.connect(HOSTS, settings) : Group.inProcess(HOSTS, settings);
    }

    @AfterEach
    void close() {
        tcp.close();
    }

    private <T> List<T> each(Function<Group, Mono<T>> call) {
        return Flux.fromIterable(groups).flatMapSequential(call).collectList().block(Eventually.PATIENCE);
    }

    private List<ErrorClass> failures(Function<Group, Mono<?>> call) {
        return each(group -> call.apply(group)
                .then(Mono.<ErrorClass>empty())
                .onErrorResume(HintIOException.class, failure -> Mono.just(failure.errorClass())));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyRankGetsTheResult(boolean overTcp) {
        form(overTcp);

        assertThat(each(group -> group.exclusiveSum(group.rank() + 1))).containsExactly(0L, 1L, 3L, 6L, 10L);
        assertThat(each(group -> group.allReduce(group.rank(), SUM))).containsOnly(10L);
        assertThat(each(group -> group.allReduce(1.5 - group.rank(), MIN))).containsOnly(-2.5);
        assertThat(each(group -> group.allReduce(new long[] {group.rank(), -group.rank()}, MAX)))
                .containsOnly(new long[] {4, 0});
        assertThat(each(group -> group.allGather(group.rank()))).containsOnly(new long[] {0, 1, 2, 3, 4});
        assertThat(each(group -> group.allGather(new double[group.rank()])))
                .allSatisfy(all -> assertThat(all).map(one -> one.length).containsExactly(0, 1, 2, 3, 4));
        assertThat(each(group -> group.broadcast(3, group.rank() == 3 ? "text" : null)))
                .containsOnly("text");
        assertThat(each(group -> group.broadcast(4, Fixtures.randomBytes(3 << 20, group.rank()))))
                .hasSize(5)
                .containsOnly(Fixtures.randomBytes(3 << 20, 4));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMistakeFailsAllRanksAndTheGroupGoesOn(boolean overTcp) {
        form(overTcp);

        assertThat(failures(group -> group.broadcast(group.rank() % 2, 1)))
                .hasSize(5)
                .containsOnly(ErrorClass.NOT_SAME);
        assertThat(failures(group -> group.allReduce(new long[group.rank()], SUM)))
                .hasSize(5)
                .containsOnly(ErrorClass.NOT_SAME);
        assertThat(failures(group -> group.broadcast(5, 1))).hasSize(5).containsOnly(ErrorClass.ARG);
        assertThat(failures(group -> group.broadcast(2, (String) null)))
                .hasSize(5)
                .containsOnly(ErrorClass.ARG);
        assertThat(failures(group -> group.allReduce(Long.MAX_VALUE / 3, SUM)))
                .hasSize(5)
                .containsOnly(ErrorClass.ARG);
        assertThat(failures(group -> group.exclusiveSum(Long.MAX_VALUE / 3)))
                .hasSize(5)
                .containsOnly(ErrorClass.ARG);
        assertThat(each(group -> group.allReduce(1, SUM))).containsOnly(5L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRankThatNeverJoinsBreaksTheGroupAtItsDeadline(boolean overTcp) {
        form(overTcp, "HINTIO_GROUP_TIMEOUT", "2s");

        assertThat(failures(group -> group.rank() == 2 ? Mono.empty() : group.exclusiveSum(1)))
                .hasSize(4)
                .containsOnly(ErrorClass.GROUP_BROKEN);
    }
}
