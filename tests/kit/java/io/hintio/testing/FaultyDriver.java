package io.hintio.testing;

import io.hintio.HintIO;
import io.hintio.core.Setting;
import io.hintio.core.spi.UnavailableException;
import io.hintio.spi.Backend;
import io.hintio.spi.Capability;
import io.hintio.spi.Driver;
import io.hintio.spi.DriverContext;
import io.hintio.spi.DriverFile;
import io.hintio.testing.DriverCall.Kind;
import io.vertx.core.transport.Transport;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A real driver, under its own name, whose calls are recorded and can be failed, shortened, delayed or held. It may
 * serve several instances at once. A call that breaks the rules of {@link DriverFile} fails, and is kept as a breach.
 *
 * <p>hintio takes the same path as without it. So a held call keeps its thread, unless it is an event loop's attempt.
 */
public final class FaultyDriver implements Driver {
    private final Driver real;
    private final Set<Capability> capabilities;
    private final Deque<DriverCall> calls = new ConcurrentLinkedDeque<>();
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
        Fault fault = new Fault(orAll(kinds));
        faults.add(fault);
        return fault;
    }

    /** The calls of these kinds, or all if none is given, in the order of their arrival. */
    public List<DriverCall> calls(Kind... kinds) {
        Set<Kind> wanted = orAll(kinds);
        return calls.stream().filter(call -> wanted.contains(call.kind())).toList();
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
        return new FaultyBackend(this, real.start(context), context.blockingPool());
    }

    /** One call at a time, so that all faults count concurrent calls in the same order. */
    synchronized void arrive(DriverCall call, Passage passage) {
        calls.add(call);
        faults.forEach(fault -> fault.meet(call, passage));
    }

    void forget(DriverCall call) {
        calls.removeLastOccurrence(call);
    }

    List<Fault> faults() {
        return faults;
    }

    void require(boolean rule, String breach) {
        if (!rule) {
            breaches.add(breach);
            LeakCheck.noteBreach(breach);
            throw new IllegalStateException(breach);
        }
    }

    private static Set<Kind> orAll(Kind... kinds) {
        return Set.of(kinds.length == 0 ? Kind.values() : kinds);
    }
}
