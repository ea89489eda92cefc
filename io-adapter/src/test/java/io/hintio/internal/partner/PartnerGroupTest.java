package io.hintio.internal.partner;

import static io.hintio.testing.Fixtures.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import io.hintio.group.Group;
import io.hintio.testing.Fixtures;
import io.hintio.testing.Tmpfs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Copies that travel through a group: two ranks on alpha, whose device is {@code own}, and one on beta. */
class PartnerGroupTest extends PairedDevices {
    private List<Group> ranks = List.of();

    @BeforeEach
    void pairHosts() throws IOException {
        useMaps("alpha:* own\nbeta:* partner", "alpha:own beta:partner");
        useHosts("alpha", "BETA.example.org", "alpha");
    }

    @AfterEach
    void closeRanks() {
        ranks.forEach(Group::close);
    }

    @Test
    void eitherHostsFilesComeBackFromTheOther() throws IOException {
        save(REPLACE, COPY, 1);
        assertThat(reservedFiles(partner, "copies")).hasSize(2);
        assertThat(reservedFiles(own, "copies")).hasSize(1);
        flipByte(partner.resolve("ckpt/1"), 7);
        assertLoads(1);
        assertThat(partner.resolve("ckpt/1.damaged-1")).exists();
        wipe(own);
        assertLoads(1);
    }

    @Test
    void ranksWithOneThreadBetweenThemServeEachOther() throws IOException {
        useMaps("alpha:* own\nbeta:* partner", "alpha:own beta:partner", "HINTIO_THREADS", "1");
        save(REPLACE, COPY, 1);
        wipe(own);
        assertLoads(1);
    }

    @Test
    void aSyncSendsCopiesToo() throws IOException {
        List<ParallelFile> files =
                onAll(rank -> io.open(rank, name(rank), REWRITE, COPY)).block();
        onAll(rank -> files.get(rank.rank())
                        .write(0, ByteBuffer.wrap(content(rank, 1)))
                        .then(files.get(rank.rank()).sync()))
                .block();
        files.forEach(file -> file.abort().block());
        wipe(partner);
        assertLoads(1);
    }

    @Test
    void aRingOfThreeSurvivesTwoLostHosts() throws IOException {
        Files.createDirectory(root.resolve("third"));
        useMaps("a:* own b:* partner c:* third", "a:own b:partner\nb:partner c:third\nc:third a:own");
        useHosts("a", "b", "c");
        save(REPLACE, COPY, 1);
        wipe(own);
        wipe(partner);
        assertLoads(1);
    }

    @Test
    void onePartnerThatKnowsOfALaterWriteKeepsAnothersCopyFromBeingRestored() throws IOException {
        Files.createDirectory(root.resolve("third"));
        useMaps("a:* own b:* partner c:* third", "a:own b:partner\nb:partner c:third\nc:third a:own");
        useHosts("a", "b", "c");
        save(REPLACE, COPY, 1);
        useHosts("a", "c");
        onAll(rank -> io.withFile(rank, "local:ckpt/0", REWRITE, PLAIN, ParallelFile::size))
                .block();
        wipe(own);
        useHosts("a", "b", "c");
        assertAllFail(this::load, ErrorClass.NO_SUCH_FILE, "local:ckpt/0", "superseded");
    }

    @Test
    void ranksOfOneDeviceMayShareAFile() throws IOException {
        onAll(rank -> io.withFile(
                        rank,
                        "local:node",
                        Mode.WRITE.and(Mode.CREATE),
                        COPY,
                        file -> file.write(rank.rank(), ByteBuffer.wrap(new byte[] {7}))))
                .block();
        flipByte(own.resolve("node"), 0);
        onAll(rank -> io.withFile(rank, "local:node", Mode.READ, COPY, ParallelFile::size))
                .block();
        assertThat(own.resolve("node")).hasBinaryContent(new byte[] {7, 0, 7});
    }

    @Test
    void aGroupWithoutTheHintSupersedesTheRemoteCopies() throws IOException {
        save(REPLACE, COPY, 1);
        save(REWRITE, PLAIN, 2);
        assertLoads(2);
        wipe(partner);
        assertAllFail(this::load, ErrorClass.NO_SUCH_FILE, "local:ckpt/1", "superseded");
    }

    @Test
    void aLoneWriterThatCannotReachThePartnerIsKept() throws IOException {
        save(REPLACE, COPY, 1);
        write("local:ckpt/0", REWRITE, PLAIN, NEW);
        assertThat(onAll(this::load).block().get(0)).isEqualTo(NEW);
        // That group has told the partner.
        wipe(own);
        assertAllFail(this::load, ErrorClass.NO_SUCH_FILE, "local:ckpt/0", "superseded");
    }

    @Test
    void aLoneDeleteIsFinishedByTheNextGroup() throws IOException {
        save(REPLACE, COPY, 1);
        io.delete("local:ckpt/2").block();
        assertThat(reservedFiles(partner, "copies")).hasSize(2);
        assertAllFail(this::load, ErrorClass.NO_SUCH_FILE, "local:ckpt/2");
        assertThat(reservedFiles(partner, "copies")).hasSize(1);
        assertThat(reservedFiles(own, "retired")).isEmpty();
    }

    @Test
    void aPartnerHostWithNoRankFailsEveryRankBeforeAnythingChanges() {
        useHosts("alpha", "alpha");
        assertAllFail(
                rank -> io.open(rank, name(rank), REWRITE, COPY),
                ErrorClass.CONFIGURATION,
                "the partner host beta has no rank in the group");
        assertThat(own).isEmptyDirectory();
    }

    @Test
    void ranksMustAgreeOnTheHint() {
        assertAllFail(
                rank -> io.open(rank, name(rank), REWRITE, rank.rank() == 1 ? PLAIN : COPY),
                ErrorClass.NOT_SAME,
                "hintio_partner_copy");
    }

    @Test
    void oneFullPartnerKeepsEveryRanksOldCheckpoint() throws IOException {
        try (Tmpfs small = Tmpfs.mount(root, 6 << 20)) {
            Path device = small.path();
            useMaps("alpha:* own\nbeta:* " + device, "alpha:own beta:" + device);
            save(REPLACE, COPY, 1);
            assertAllFail(rank -> save(rank, REPLACE, COPY, 2), ErrorClass.NO_SPACE, "partner beta:");
            assertThat(reservedFiles(device, "work")).isEmpty();
            assertThat(reservedFiles(own, "work")).isEmpty();
            assertLoads(1);
        }
    }

    @Test
    void aRankThatGivesUpKeepsEveryRanksOldCheckpoint() {
        save(REPLACE, COPY, 1);
        HintIOException gaveUp = new HintIOException(ErrorClass.CLOSED, "given up");
        assertAllFail(
                rank -> rank.rank() == 1
                        ? io.withFile(rank, name(rank), REPLACE, COPY, file -> Mono.error(gaveUp))
                        : save(rank, REPLACE, COPY, 2),
                ErrorClass.CLOSED,
                "given up");
        assertLoads(1);
    }

    @Test
    void scratchFilesGoWhetherClosedOrGivenUp() throws IOException {
        Modes scratch = Mode.WRITE.and(Mode.CREATE, Mode.DELETE_ON_CLOSE);
        onAll(rank -> io.withFile(rank, name(rank), scratch, COPY, ParallelFile::sync))
                .block();
        assertThat(reservedFiles(partner, "copies")).isEmpty();
        assertThat(reservedFiles(own, "copies")).isEmpty();
        onAll(rank -> io.open(rank, name(rank), scratch, COPY))
                .block()
                .forEach(file -> file.abort().block());
        assertThat(own.resolve("ckpt")).isEmptyDirectory();
    }

    private void useHosts(String... hosts) {
        closeRanks();
        ranks = Group.inProcess(List.of(hosts));
    }

    private void save(Modes mode, Info info, int generation) {
        onAll(rank -> save(rank, mode, info, generation)).block();
    }

    private Mono<Long> save(Group rank, Modes mode, Info info, int generation) {
        return io.withFile(
                rank, name(rank), mode, info, file -> file.write(0, ByteBuffer.wrap(content(rank, generation))));
    }

    private Mono<byte[]> load(Group rank) {
        ByteBuffer loaded = ByteBuffer.allocate(NEW.length);
        return io.withFile(rank, name(rank), Mode.READ, COPY, file -> file.read(0, loaded))
                .map(count -> Fixtures.filled(loaded));
    }

    private void assertLoads(int generation) {
        List<byte[]> loaded = onAll(this::load).block();
        ranks.forEach(rank -> assertThat(loaded.get(rank.rank())).isEqualTo(content(rank, generation)));
    }

    private void assertAllFail(Function<Group, Mono<?>> call, ErrorClass errorClass, String... words) {
        List<HintIOException> failures = onAll(rank -> call.apply(rank)
                        .then(Mono.<HintIOException>empty())
                        .onErrorResume(HintIOException.class, Mono::just))
                .block();
        assertThat(failures).hasSameSizeAs(ranks).allSatisfy(failure -> {
            assertThat(failure).hasMessageContainingAll(words);
            assertThat(failure.errorClass()).isEqualTo(errorClass);
        });
    }

    private <T> Mono<List<T>> onAll(Function<Group, Mono<T>> call) {
        return Flux.fromIterable(ranks)
                .flatMapSequentialDelayError(call, ranks.size(), 1)
                .collectList();
    }

    private static String name(Group rank) {
        return "local:ckpt/" + rank.rank();
    }

    private static byte[] content(Group rank, int generation) {
        return randomBytes(Digest.CHUNK_BYTES + 100 + rank.rank(), 10L * generation + rank.rank());
    }
}
