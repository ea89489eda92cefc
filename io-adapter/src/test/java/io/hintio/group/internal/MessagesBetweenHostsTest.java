package io.hintio.group.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import io.hintio.core.View;
import io.hintio.group.Group;
import io.hintio.group.internal.transport.Transport;
import io.hintio.testing.Eventually;
import io.hintio.testing.Fixtures;
import java.lang.reflect.Constructor;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

/** What crosses the network in a group's open, write, read and close grows with the hosts and not with the ranks. */
class MessagesBetweenHostsTest {
    private static final int HOSTS = 4;
    private static final int FILE_BYTES = 1 << 20;
    private static final int BLOCK_BYTES = 64;

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theyAreAsManyForSixteenRanksOnEachHostAsForFour(boolean dealtInTurn) throws Exception {
        int forFour = count(4, dealtInTurn, "");

        assertThat(forFour).isPositive();
        assertThat(count(16, dealtInTurn, "")).isEqualTo(forFour);
        assertThat(count(16, dealtInTurn, "none")).as("without shared memory").isGreaterThan(4 * forFour);
    }

    private int count(int ranksPerHost, boolean dealtInTurn, String sharedMemory) throws Exception {
        int size = HOSTS * ranksPerHost;
        Hosts hosts = new Hosts(IntStream.range(0, size)
                .mapToObj(rank -> "host" + (dealtInTurn ? rank % HOSTS : rank / ranksPerHost))
                .toList());
        AtomicInteger crossings = new AtomicInteger();
        Constructor<Group> group = Group.class.getDeclaredConstructor(Member.class, boolean.class);
        group.setAccessible(true);
        List<Group> groups = new ArrayList<>();
        for (Transport transport : InProcessTransport.create(size)) {
            Member member = new Member(counting(transport, hosts, crossings), Duration.ofMinutes(5), () -> hosts);
            member.hostShare().configure(Fixtures.settings("HINTIO_SHARED_MEMORY", sharedMemory));
            groups.add(group.newInstance(member, false));
        }
        Path path = directory.resolve(size + sharedMemory);
        Modes mode = Mode.READ_WRITE.and(Mode.CREATE);
        try (HintIO io = HintIO.create()) {
            Mono.whenDelayError(groups.stream()
                            .map(rank -> io.withFile(rank, path, mode, file -> writeAndRead(rank, file)))
                            .toList())
                    .block(Eventually.PATIENCE);
        } finally {
            groups.forEach(Group::close);
        }
        assertThat(path).hasSize(FILE_BYTES);
        return crossings.get();
    }

    private static Mono<Long> writeAndRead(Group group, ParallelFile file) {
        View view = View.strided((long) group.rank() * BLOCK_BYTES, BLOCK_BYTES, (long) group.size() * BLOCK_BYTES);
        byte[] bytes = Fixtures.randomBytes(FILE_BYTES / group.size(), group.rank());
        ByteBuffer target = ByteBuffer.allocateDirect(bytes.length);
        return file.writeAll(view, Fixtures.direct(bytes))
                .then(file.readAll(view, target))
                .doOnNext(count -> assertThat(Fixtures.filled(target)).isEqualTo(bytes));
    }

    private static Transport counting(Transport real, Hosts hosts, AtomicInteger crossings) {
        return (Transport) Proxy.newProxyInstance(
                Transport.class.getClassLoader(), new Class<?>[] {Transport.class}, (proxy, method, arguments) -> {
                    if (method.getName().startsWith("send")
                            && hosts.hostOf((Integer) arguments[0]) != hosts.hostOf(real.rank())
                            && !(arguments[1] instanceof byte[] message && dependsOnTheClock(message))) {
                        crossings.incrementAndGet();
                    }
                    return method.invoke(real, arguments);
                });
    }

    /** The watchdog's probes and their answers. */
    private static boolean dependsOnTheClock(byte[] message) {
        return Set.of(
                        Message.Type.PROBE,
                        Message.Type.BUSY,
                        Message.Type.FINISHED,
                        Message.Type.IDLE,
                        Message.Type.CLOSED)
                .contains(Message.decode(message).type());
    }
}
