package io.hintio.group;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Settings;
import io.hintio.group.internal.transport.Launcher;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class GroupTest {
    @Test
    void ranksKnowTheirHostsAndTheirPlaceOnThem() {
        List<Group> ranks = Group.inProcess(List.of("a", "b", "A", "b", "a"));
        assertThat(ranks).extracting(Group::rank).containsExactly(0, 1, 2, 3, 4);
        assertThat(ranks).extracting(Group::rankOnNode).containsExactly(0, 0, 1, 1, 2);
        assertThat(ranks.get(3).hosts()).containsExactly("a", "b", "A", "b", "a");
    }

    @Test
    void withoutALauncherTheWorldIsThisProcess() {
        try (Group world = Group.world(Settings.of(Map.of("HINTIO_HOSTNAME", "n7")))) {
            assertThat(world.hosts()).containsExactly("n7");
            assertThat(errors(List.of(world), Group::barrier)).isEmpty();
        }
    }

    @Test
    void setInfoOverwritesTheNamedHintsUnderAnyAliasAndKeepsTheRest() {
        List<Group> ranks = Group.inProcess(3);
        errors(ranks, group -> group.setInfo(Info.of("striping_unit", "1M", "cb_nodes", "2")));
        errors(ranks, group -> group.setInfo(Info.of("STRIPE_SIZE", "64k")));
        assertThat(ranks).extracting(Group::info).containsOnly(Info.of("striping_unit", "65536", "cb_nodes", "2"));
    }

    @Test
    void anInvalidValueOnOneRankChangesNothingOnAny() {
        List<Group> ranks = Group.inProcess(3);
        List<HintIOException> errors = errors(
                ranks,
                group -> group.setInfo(Info.of("cb_nodes", "2", "cb_buffer_size", group.rank() == 2 ? "large" : "1M")));
        assertThat(errors).hasSize(3).allSatisfy(error -> {
            assertThat(error.errorClass()).isEqualTo(ErrorClass.INFO_VALUE);
            assertThat(error).hasMessageContainingAll("rank 2", "cb_buffer_size");
        });
        assertThat(ranks).extracting(Group::info).containsOnly(Info.empty());
    }

    @Test
    void soloGroupsDoNotShareTheirInfo() {
        Group.solo().setInfo(Info.of("cb_nodes", "2")).block();
        assertThat(Group.solo().info()).isEqualTo(Info.empty());
    }

    @Test
    void ranksOfOneJvmCloseOneByOneAndThenRefuseCalls() {
        List<Group> ranks = Group.inProcess(2);
        ranks.forEach(Group::close);
        assertThat(errors(ranks, Group::barrier))
                .extracting(HintIOException::errorClass)
                .containsExactly(ErrorClass.CLOSED, ErrorClass.CLOSED);
    }

    @Test
    void impossibleSizesAndDeadlinesAreRefused() {
        assertThatThrownBy(() -> Group.inProcess(0)).hasMessage("a group in one JVM has 1 to 65536 ranks, not 0");
        assertThatThrownBy(() -> Group.inProcess(Integer.MAX_VALUE)).hasMessageContaining("1 to 65536");
        assertThatThrownBy(() -> Group.inProcess(List.of("a"), Settings.of(Map.of("HINTIO_GROUP_TIMEOUT", "0"))))
                .hasMessageContainingAll("HINTIO_GROUP_TIMEOUT", "10ms or more");
    }

    @Test
    void mpiWithoutItsModuleSaysWhatIsMissing() {
        assertThatThrownBy(Group::mpi).hasMessageContaining("hintio-native-bridge");
    }

    @Test
    void connectWithoutItsModuleSaysWhatIsMissing() {
        assertThatThrownBy(() -> Group.connect(0, 1, List::of)).hasMessageContaining("hintio-io-adapter");
    }

    @Test
    void connectRefusesAPlaceThatNoGroupHas() {
        assertThatThrownBy(() -> Group.connect(0, 0, List::of)).hasMessageContaining("1 to 65536 ranks, not 0");
        assertThatThrownBy(() -> Group.connect(0, 65_537, List::of)).hasMessageContaining("1 to 65536 ranks");
        assertThatThrownBy(() -> Group.connect(3, 3, List::of)).hasMessageContaining("the ranks 0 to 2, not 3");
        assertThatThrownBy(() -> Group.connect(-1, 3, List::of)).hasMessageContaining("the ranks 0 to 2, not -1");
    }

    @Test
    void aSlurmAllocationIsNoLauncherAndAnMpiexecInsideOneWins() {
        assertThat(Launcher.detect(Map.of("SLURM_PROCID", "0", "SLURM_NTASKS", "8")))
                .isEmpty();
        assertThat(Launcher.detect(Map.of("SLURM_STEP_NUM_TASKS", "8")))
                .contains(new Launcher(Launcher.Kind.SLURM, OptionalInt.of(8)));
        assertThat(Launcher.detect(Map.of("SLURM_STEP_NUM_TASKS", "2", "MPI_LOCALNRANKS", "4", "PMI_SIZE", "8")))
                .contains(new Launcher(Launcher.Kind.HYDRA, OptionalInt.of(8)));
    }

    private static List<HintIOException> errors(List<Group> ranks, Function<Group, Mono<Void>> call) {
        return Flux.fromIterable(ranks)
                .flatMap(group ->
                        call.apply(group).cast(HintIOException.class).onErrorResume(HintIOException.class, Mono::just))
                .collectList()
                .block(Duration.ofMinutes(1));
    }
}
