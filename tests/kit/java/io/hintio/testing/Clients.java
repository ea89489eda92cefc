package io.hintio.testing;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Modes;
import io.hintio.core.Settings;
import io.hintio.group.Group;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Signal;

/** Two hosts that share a new directory of a real server. As a group, a is rank 0 and b is rank 1. */
public final class Clients {
    private final Setup setup;
    private final SharedDirectory directory;
    private final List<Client> both;

    Clients(Setup setup) {
        this.setup = setup;
        directory = setup.storage().directory();
        Settings settings = Fixtures.onDriver(setup.driver());
        both = Group.inProcess(List.of("host-a", "host-b"), settings).stream()
                .map(this::client)
                .toList();
    }

    private Client client(Group group) {
        Path mounted = directory.client(group.rank());
        return new Client(
                setup.storage().isUnmounted(group.rank()) ? CephFs.withoutMount(mounted) : mounted,
                HintIO.builder().settings(settingsOf(group.rank())).build(),
                group);
    }

    /** The settings of a client's {@link HintIO}, for a test that needs another one. */
    public Settings settingsOf(int rank) {
        Settings settings = Fixtures.onDriver(setup.driver());
        return setup.storage().isUnmounted(rank)
                ? settings.with("HINTIO_DRIVERS", setup.driver() + ",cephfs")
                        .with("CEPH_CONF", CephFs.sharedConfiguration())
                : settings;
    }

    public Storage storage() {
        return setup.storage();
    }

    public String driver() {
        return setup.driver();
    }

    public Client a() {
        return both.get(0);
    }

    public Client b() {
        return both.get(1);
    }

    public List<Client> both() {
        return both;
    }

    /** The name where no client's cache is in the way. */
    public Path truth(String name) {
        return directory.truth().resolve(name);
    }

    /** The bytes that the server holds. */
    public byte[] stored(String name) {
        try {
            return Files.readAllBytes(truth(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The names that the server holds. */
    public List<String> storedNames() {
        return Stream.of(directory.truth().toFile().list()).sorted().toList();
    }

    /** Runs the work on both at once, and gives how it ended on each. */
    public <T> List<Signal<T>> outcomes(Function<Client, Mono<T>> work) {
        return Flux.fromIterable(both)
                .flatMapSequential(
                        client -> Mono.defer(() -> work.apply(client)).materialize())
                .collectList()
                .block(Eventually.PATIENCE);
    }

    /** Runs the work on both at once, and gives their values. A failure on either fails the test. */
    public <T> List<T> each(Function<Client, Mono<T>> work) {
        List<Signal<T>> outcomes = outcomes(work);
        for (Signal<T> outcome : outcomes) {
            if (outcome.isOnError()) {
                throw new AssertionError("the clients ended with " + outcomes, outcome.getThrowable());
            }
        }
        return outcomes.stream().map(Signal::get).toList();
    }

    /** Both open the file as a group, do the work and close it. */
    public <T> List<T> onFile(String name, Modes mode, Info info, BiFunction<Client, ParallelFile, Mono<T>> work) {
        return each(client -> client.together(name, mode, info, file -> work.apply(client, file)));
    }

    public <T> List<T> onFile(String name, Modes mode, BiFunction<Client, ParallelFile, Mono<T>> work) {
        return onFile(name, mode, Info.empty(), work);
    }

    /** Asks about a local name, so that a fault on the server's mount cannot pass for a missing driver. */
    void requireDriver() {
        try {
            a().io().hints(System.getProperty("java.io.tmpdir")).block(Eventually.PATIENCE);
        } catch (HintIOException refusal) {
            Machine.require(false, "the " + driver() + " driver (" + refusal.getMessage() + ")");
        }
    }

    void close() {
        Mono.whenDelayError(
                        both.stream().map(client -> client.io().closeAsync()).toList())
                .block(Eventually.PATIENCE);
    }
}
