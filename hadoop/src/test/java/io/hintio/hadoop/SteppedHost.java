package io.hintio.hadoop;

import io.hintio.HintIO;
import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.spi.Backend;
import io.hintio.spi.Driver;
import io.hintio.spi.DriverFile;
import io.hintio.spi.Namespace;
import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/** A task's or a driver's process, with an instance of its own. Each of its calls to the storage is a step that can fail. */
final class SteppedHost implements AutoCloseable {
    enum Fault {
        /** The call is not made. */
        REFUSED,
        /** The call is made, and its answer is lost. */
        UNANSWERED,
        /** Neither that call nor any later one is made. */
        KILLED
    }

    private static final Set<Class<?>> WRAPPED = Set.of(Backend.class, Namespace.class, DriverFile.class);

    final HintIO io;
    final HintFileSystem fs;

    // Guarded by this.
    private final List<String> steps = new ArrayList<>();
    private Fault fault;
    private int faultyStep;
    private boolean refusesLinks;

    SteppedHost(Configuration conf, String... variablesAndValues) throws IOException {
        Driver real = ServiceLoader.load(Driver.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(driver -> driver.name().equals("nio"))
                .findFirst()
                .orElseThrow();
        io = HintIO.builder()
                .component((Driver) wrap(Driver.class, real))
                .settings(Fixtures.settings(variablesAndValues).with("HINTIO_DRIVERS", "nio"))
                .build();
        fs = FileSystemFixture.initialized(new HintFileSystem(io), conf);
    }

    /** Counts from 1, from now. */
    synchronized void failAt(int step, Fault kind) {
        steps.clear();
        faultyStep = step;
        fault = kind;
    }

    void heal() {
        failAt(Integer.MAX_VALUE, null);
    }

    synchronized void allowLinks(boolean allowed) {
        refusesLinks = !allowed;
    }

    synchronized boolean wasStruck() {
        return fault != null && steps.size() >= faultyStep;
    }

    /** The names of the driver's methods that were called. */
    synchronized List<String> steps() {
        return List.copyOf(steps);
    }

    private synchronized Fault meet(String name) {
        if (refusesLinks && name.equals("createLink")) {
            throw new HintIOException(Errno.EPERM);
        }
        steps.add(name);
        return steps.size() == faultyStep || (fault == Fault.KILLED && wasStruck()) ? fault : null;
    }

    private Object wrap(Class<?> type, Object real) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
            boolean isStep = List.of(method.getExceptionTypes()).contains(IOException.class)
                    && !Set.of("reach", "stopWaiting").contains(method.getName());
            Fault struck = isStep ? meet(method.getName()) : null;
            // A close always frees its descriptor, as the end of a process does.
            boolean made = struck == null
                    || struck == Fault.UNANSWERED
                    || method.getName().equals("close");
            Object result = made ? invoke(real, method, arguments) : null;
            if (struck == null) {
                return WRAPPED.contains(method.getReturnType()) ? wrap(method.getReturnType(), result) : result;
            }
            if (result instanceof DriverFile file) {
                file.close();
            } else if (result instanceof Namespace.Listing listing) {
                listing.close();
            }
            throw new HintIOException(Errno.EIO);
        });
    }

    private static Object invoke(Object real, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(real, arguments);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    @Override
    public void close() throws IOException {
        heal();
        fs.close();
        io.close();
    }
}
