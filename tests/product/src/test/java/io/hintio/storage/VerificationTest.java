package io.hintio.storage;

import static io.hintio.testing.Storage.CEPHFS;
import static io.hintio.testing.Storage.CEPHFS_CACHED;
import static io.hintio.testing.Storage.CEPHFS_UNMOUNTED;
import static io.hintio.testing.Storage.NFS3;
import static io.hintio.testing.Storage.NFS3_NOLOCK;
import static io.hintio.testing.Storage.NFS4;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Clients;
import io.hintio.testing.Effort;
import io.hintio.testing.OnStorage;
import io.hintio.verify.Verification;
import io.hintio.verify.Verification.Finding;
import io.hintio.verify.Verification.Outcome;
import java.time.Duration;
import java.util.List;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** The evidence for the table of what storage is trusted with: the trials of {@code hintio verify}, on real servers. */
class VerificationTest {
    private static final Duration TIME_FOR_EACH = Duration.ofMillis(Effort.of(300, 10_000));

    @OnStorage(
            value = {CEPHFS, CEPHFS_CACHED, NFS4, NFS3, NFS3_NOLOCK},
            unmounted = CEPHFS_UNMOUNTED,
            everyClient = true,
            drivers = "uring")
    void nothingThatHintioTrustsFails(Clients clients) {
        List<List<Finding>> ofEach = clients.each(client -> Mono.fromCallable(() -> Verification.run(
                        client.group(), client.directory(), TIME_FOR_EACH, clients.settingsOf(client.rank())))
                .subscribeOn(Schedulers.boundedElastic()));

        List<Finding> findings = ofEach.get(0);
        assertThat(ofEach.get(1)).isEqualTo(findings);
        assertThat(findings).hasSize(7).noneMatch(Finding::isFault);
        assertThat(findings)
                .filteredOn(finding -> finding.property().equals("locks-between-hosts"))
                .singleElement()
                .returns(clients.storage() != NFS3_NOLOCK, Finding::trusted)
                .returns(clients.storage() == NFS3_NOLOCK ? Outcome.FAILED : Outcome.HELD, Finding::outcome);
        assertThat(clients.storedNames()).isEmpty();
    }
}
