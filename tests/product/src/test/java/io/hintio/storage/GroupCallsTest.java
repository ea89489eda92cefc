package io.hintio.storage;

import static io.hintio.core.Mode.APPEND;
import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.DELETE_ON_CLOSE;
import static io.hintio.core.Mode.EXCLUSIVE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.TRUNCATE;
import static io.hintio.core.Mode.WRITE;
import static io.hintio.storage.Contents.assertSame;
import static io.hintio.storage.Contents.text;
import static io.hintio.testing.Storage.CEPHFS_UNMOUNTED;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.testing.Clients;
import io.hintio.testing.Fixtures;
import io.hintio.testing.OnStorage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Signal;

/** A group's modes, sizes and shared pointer, with each rank on its own client. */
class GroupCallsTest {
    @OnStorage(everyClient = true, unmounted = CEPHFS_UNMOUNTED)
    void exclusiveRefusesAnExistingFileOnEveryRank(Clients clients) throws IOException {
        Files.writeString(clients.truth("file"), "old");

        List<Signal<Long>> outcomes = clients.outcomes(
                client -> client.together("file", WRITE.and(CREATE, EXCLUSIVE), Info.empty(), ParallelFile::size));

        assertThat(outcomes)
                .extracting(outcome -> outcome.getThrowable() instanceof HintIOException e ? e.errorClass() : outcome)
                .containsOnly(ErrorClass.FILE_EXISTS);
        assertThat(clients.truth("file")).hasContent("old");
    }

    @OnStorage(everyClient = true, unmounted = CEPHFS_UNMOUNTED)
    void truncateEmptiesTheFileForAFollowerThatHadReadIt(Clients clients) throws IOException {
        Files.writeString(clients.truth("file"), "a long old text");
        clients.b().read("file");

        List<Long> sizes = clients.onFile(
                "file",
                READ_WRITE.and(TRUNCATE),
                (client, file) -> file.size()
                        .delayUntil(size -> client.group().barrier())
                        .delayUntil(size -> client.rank() == 1 ? file.write(2, text("x")) : Mono.empty()));

        assertThat(sizes).containsOnly(0L);
        assertThat(clients.stored("file")).containsExactly(0, 0, 'x');
    }

    @OnStorage(everyClient = true, unmounted = CEPHFS_UNMOUNTED)
    void setSizeAndPreallocateGiveEveryRankTheSize(Clients clients) throws IOException {
        Files.writeString(clients.truth("file"), "a long old text");

        List<List<Long>> sizes = clients.onFile(
                "file",
                READ_WRITE,
                (client, file) -> Flux.concat(
                                file.size(),
                                file.setSize(6).then(file.size()),
                                file.preallocate(9).then(file.size()))
                        .collectList());

        assertThat(sizes).containsOnly(List.of(15L, 6L, 9L));
        assertThat(clients.stored("file")).asString().isEqualTo("a long\0\0\0");
    }

    @OnStorage(everyClient = true, unmounted = CEPHFS_UNMOUNTED)
    void collectiveAndSievedReadsGiveEachRankItsBlocks(Clients clients) throws IOException {
        Files.write(clients.truth("file"), Blocks.whole(0));
        Info info = Info.of("romio_cb_read", "enable", "cb_nodes", "2", "romio_ds_read", "enable");

        clients.onFile("file", READ, info, (client, file) -> {
            ByteBuffer collective = ByteBuffer.allocate(Blocks.SHARE);
            return file.readAll(Blocks.view(client), collective)
                    .then(Contents.of(file, Blocks.view(client)))
                    .doOnNext(sieved -> {
                        assertSame("the collective read", Fixtures.filled(collective), Blocks.share(client.rank(), 0));
                        assertSame("the sieved read", sieved, Blocks.share(client.rank(), 0));
                    });
        });
    }

    @OnStorage(everyClient = true, unmounted = CEPHFS_UNMOUNTED)
    void aRankThatOpensLateFindsTheGroupsFile(Clients clients) {
        Info deferred = Info.of("romio_no_indep_rw", "true", "cb_nodes", "1");
        assertThat(clients.b().sees("file")).isFalse();

        clients.onFile(
                "file",
                WRITE.and(CREATE),
                deferred,
                (client, file) -> file.write(Blocks.view(client), Blocks.share(client, 0)));

        assertSame("the server's file", clients.stored("file"), Blocks.whole(0));
    }

    @OnStorage(everyClient = true, unmounted = CEPHFS_UNMOUNTED)
    void theSharedPointerGivesEveryRecordItsOwnPlaceAfterTheOldEnd(Clients clients) throws IOException {
        Files.writeString(clients.truth("log"), "head\n");

        clients.onFile(
                "log",
                WRITE.and(APPEND),
                (client, file) -> Flux.range(0, 10)
                        .concatMap(line -> file.sharedPointer().write(text(client.rank() + "" + line + "\n")))
                        .then());

        List<String> lines = Files.readAllLines(clients.truth("log"));
        assertThat(lines).first().isEqualTo("head");
        assertThat(lines.subList(1, lines.size()))
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 20).mapToObj("%02d"::formatted).toList());
    }

    @OnStorage(everyClient = true, unmounted = CEPHFS_UNMOUNTED)
    void replaceKeepsTheOldFileUntilCloseAndLeavesNoOtherName(Clients clients) throws IOException {
        Files.writeString(clients.truth("file"), "old");

        List<ParallelFile> files = clients.each(
                client -> client.io().open(client.group(), client.path("file").toString(), WRITE.and(REPLACE)));
        clients.each(client -> files.get(client.rank()).write(Blocks.view(client), Blocks.share(client, 0)));
        assertThat(clients.truth("file")).hasContent("old");
        clients.each(client -> files.get(client.rank()).close());

        assertSame("the server's file", clients.stored("file"), Blocks.whole(0));
        assertThat(clients.storedNames()).containsExactly("file");
    }

    @OnStorage(everyClient = true, unmounted = CEPHFS_UNMOUNTED)
    void replaceLeavesTheOldFileIfAFollowerFails(Clients clients) throws IOException {
        Files.writeString(clients.truth("file"), "old");
        IllegalStateException mine = new IllegalStateException("mine");

        List<Signal<Object>> outcomes = clients.outcomes(client -> client.together(
                "file",
                WRITE.and(REPLACE),
                Info.empty(),
                file -> file.write(Blocks.view(client), Blocks.share(client, 0))
                        .then(client.rank() == 1 ? Mono.error(mine) : Mono.empty())));

        assertThat(outcomes.get(0).getThrowable()).hasMessageContaining("rank 1");
        assertThat(outcomes.get(1).getThrowable()).isSameAs(mine);
        assertThat(clients.truth("file")).hasContent("old");
        assertThat(clients.storedNames()).containsExactly("file");
    }

    @OnStorage(everyClient = true, unmounted = CEPHFS_UNMOUNTED)
    void deleteOnCloseLeavesNoName(Clients clients) {
        List<Long> written = clients.onFile(
                "file",
                WRITE.and(CREATE, DELETE_ON_CLOSE),
                (client, file) -> file.write(Blocks.view(client), Blocks.share(client, 0)));

        assertThat(written).containsOnly((long) Blocks.SHARE);
        assertThat(clients.storedNames()).isEmpty();
    }
}
