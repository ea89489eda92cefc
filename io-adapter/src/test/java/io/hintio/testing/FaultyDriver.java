package io.hintio.testing;

import io.hintio.HintIO;
import io.hintio.core.HintIOException;
import io.hintio.core.Setting;
import io.hintio.core.spi.UnavailableException;
import io.hintio.internal.runtime.BlockingPool;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.Backend;
import io.hintio.spi.Capability;
import io.hintio.spi.Driver;
import io.hintio.spi.DriverContext;
import io.hintio.spi.DriverFile;
import io.hintio.spi.OpenRequest;
import io.hintio.testing.DriverCall.Kind;
import io.hintio.testing.Fault.Effect;
import io.vertx.core.transport.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/**
 * A real driver, under its own name, whose calls are recorded and can be failed, shortened, delayed or held. It may
 * serve several instances at once. A call that breaks the rules of {@link DriverFile} fails, and is kept as a breach.
 */
public final class FaultyDriver implements Driver {
    private final Driver real;
    private final Set<Capability> capabilities;
    private final Queue<DriverCall> calls = new ConcurrentLinkedQueue<>();
    private final List<Fault> faults = new CopyOnWriteArrayList<>();
    private final List<String> breaches = new CopyOnWriteArrayList<>();

    private FaultyDriver(Driver real) {
        this.real = real;
        this.capabilities = new HashSet<>(real.capabilities());
    }

    /** Wraps the driver of this name on the class path. */
    public static FaultyDriver over(String name) {
        return over(ServiceLoader.load(Driver.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(driver -> driver.name().equals(name))
                .findFirst()
                .orElseThrow());
    }

    public static FaultyDriver over(Driver real) {
        return new FaultyDriver(real);
    }

    /** Claims an ability, whose calls a {@link Fault} may then answer. Before the instance is built. */
    public FaultyDriver with(Capability capability) {
        capabilities.add(capability);
        return this;
    }

    /** Hides an ability. Before the instance is built. */
    public FaultyDriver without(Capability capability) {
        capabilities.remove(capability);
        return this;
    }

    /** A builder for an instance on this driver alone, with these variables and none of the environment's. */
    public HintIO.Builder builder(String... variablesAndValues) {
        return HintIO.builder()
                .component(this)
                .settings(Fixtures.settings(variablesAndValues).with("HINTIO_DRIVERS", name()));
    }

    /** Begins a fault for calls of these kinds, or of every kind if none is given. */
    public Fault on(Kind... kinds) {
        Fault fault = new Fault(ofKind(kinds));
        faults.add(fault);
        return fault;
    }

    /** The calls of these kinds, or all if none is given, in the order of their arrival. */
    public List<DriverCall> calls(Kind... kinds) {
        return calls.stream().filter(ofKind(kinds)).toList();
    }

    public void forgetCalls() {
        calls.clear();
    }

    /** Ends every fault and lets the held calls go. */
    public void heal() {
        faults.forEach(Fault::release);
        faults.clear();
    }

    /** How the layers above have broken the rules of {@link DriverFile}. */
    public List<String> breaches() {
        return List.copyOf(breaches);
    }

    @Override
    public String name() {
        return real.name();
    }

    @Override
    public int priority() {
        return real.priority();
    }

    @Override
    public List<Setting<?>> settings() {
        return real.settings();
    }

    @Override
    public Set<Capability> capabilities() {
        return Set.copyOf(capabilities);
    }

    @Override
    public Optional<Transport> transport() {
        return real.transport();
    }

    @Override
    public Backend start(DriverContext context) throws UnavailableException {
        return new FaultyBackend(real.start(context));
    }

    Effect arrive(DriverCall call) {
        calls.add(call);
        Effect all = Effect.NONE;
        for (Fault fault : faults) {
            all = all.and(fault.effectOn(call));
        }
        return all;
    }

    void require(boolean rule, String breach) {
        if (!rule) {
            breaches.add(breach);
            LeakCheck.noteBreach(breach);
            throw new IllegalStateException(breach);
        }
    }

    private static Predicate<DriverCall> ofKind(Kind... kinds) {
        Set<Kind> wanted = Set.of(kinds);
        return call -> wanted.isEmpty() || wanted.contains(call.kind());
    }

    private final class FaultyBackend implements Backend {
        private final Backend backend;

        FaultyBackend(Backend backend) {
            this.backend = backend;
        }

        @Override
        public Offer offer(OpenRequest request) throws UnavailableException {
            Offer offer = backend.offer(request);
            return new Offer() {
                @Override
                public CompletionStage<DriverFile> open() {
                    return openThrough(offer, request);
                }

                @Override
                public void release() {
                    offer.release();
                }

                @Override
                public String transfers() {
                    return offer.transfers();
                }
            };
        }

        private CompletionStage<DriverFile> openThrough(Offer offer, OpenRequest request) {
            DriverCall call = new DriverCall(Kind.OPEN, request.path(), 0, 0, request);
            Effect effect = arrive(call);
            CompletableFuture<DriverFile> opened = effect.before().thenCompose(ready -> {
                if (effect.errno() == null) {
                    return offer.open();
                }
                offer.release();
                throw new HintIOException(effect.errno());
            });
            return effect.after()
                    .thenCompose(told -> opened)
                    .whenComplete((file, failure) -> call.ended(0, failure == null ? null : Failures.of(failure)))
                    .thenApply(file -> new FaultyFile(FaultyDriver.this, request, file));
        }

        @Override
        public void syncDirectory(Path directory) throws IOException {
            block(new DriverCall(Kind.SYNC_DIRECTORY, directory, 0, 0, null), () -> backend.syncDirectory(directory));
        }

        @Override
        public void rename(Path from, Path to) throws IOException {
            block(new DriverCall(Kind.RENAME, from, 0, 0, to), () -> backend.rename(from, to));
        }

        @Override
        public void delete(Path path) throws IOException {
            block(new DriverCall(Kind.DELETE, path, 0, 0, null), () -> backend.delete(path));
        }

        @Override
        public void close() {
            backend.close();
        }

        private void block(DriverCall call, BlockingPool.Task work) throws IOException {
            Effect effect = arrive(call);
            HintIOException failure = null;
            try {
                effect.before().join();
                if (effect.errno() != null) {
                    throw new HintIOException(effect.errno());
                } else if (effect.answer() == null) {
                    work.run();
                }
            } catch (IOException | RuntimeException thrown) {
                failure = Failures.of(thrown);
                throw thrown;
            } finally {
                effect.after().join();
                call.ended(0, failure);
            }
        }
    }
}
