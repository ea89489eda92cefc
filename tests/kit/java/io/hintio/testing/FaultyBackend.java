package io.hintio.testing;

import io.hintio.core.spi.UnavailableException;
import io.hintio.spi.Backend;
import io.hintio.spi.DriverFile;
import io.hintio.spi.LoopCalls;
import io.hintio.spi.Namespace;
import io.hintio.spi.OpenRequest;
import io.hintio.testing.DriverCall.Kind;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;

/** A {@link FaultyDriver} as started for one instance. */
final class FaultyBackend implements Backend {
    private static final Map<String, Kind> RECORDED_NAME_CALLS =
            Map.of("rename", Kind.RENAME, "deleteFile", Kind.DELETE, "syncDirectory", Kind.SYNC_DIRECTORY);

    final FaultyDriver driver;
    private final Backend real;
    private final Executor pool;
    private volatile List<EventLoop> loops = List.of();

    FaultyBackend(FaultyDriver driver, Backend real, Executor pool) {
        this.driver = driver;
        this.real = real;
        this.pool = pool;
    }

    @Override
    public String offer(OpenRequest request) throws UnavailableException {
        return real.offer(request);
    }

    @Override
    public DriverFile open(OpenRequest request) throws IOException {
        requireOffLoop("open");
        return new FaultyFile(this, request, opening(request).block(() -> real.open(request)));
    }

    @Override
    public Namespace namespace() {
        Namespace names = real.namespace();
        return (Namespace) Proxy.newProxyInstance(
                Namespace.class.getClassLoader(), new Class<?>[] {Namespace.class}, (proxy, method, arguments) -> {
                    if (method.getDeclaringClass() != Object.class) {
                        requireOffLoop(method.getName());
                    }
                    Kind kind = RECORDED_NAME_CALLS.get(method.getName());
                    if (kind == null || !(arguments[0] instanceof Path path)) {
                        return invoke(names, method, arguments);
                    }
                    DriverCall call = new DriverCall(kind, path, 0, 0, kind == Kind.RENAME ? arguments[1] : null);
                    return new Passage(driver, call).block(() -> invoke(names, method, arguments));
                });
    }

    @Override
    public Map<EventLoop, LoopCalls> attach(List<EventLoop> given) throws UnavailableException {
        driver.require(loops.isEmpty(), "a second attach");
        loops = List.copyOf(given);
        requireOffLoop("attach");
        Map<EventLoop, LoopCalls> wrapped = new HashMap<>();
        real.attach(given).forEach((loop, calls) -> wrapped.put(loop, new FaultyLoopCalls(this, loop, pool, calls)));
        return wrapped;
    }

    @Override
    public void verify() throws UnavailableException {
        requireOffLoop("verify");
        real.verify();
    }

    @Override
    public void close() {
        requireOffLoop("the driver's close");
        real.close();
    }

    Backend real() {
        return real;
    }

    Passage opening(OpenRequest request) {
        return new Passage(driver, new DriverCall(Kind.OPEN, request.path(), 0, 0, request));
    }

    void requireOffLoop(String call) {
        if (loops.stream().anyMatch(EventLoop::inEventLoop)) {
            driver.require(false, "a call that may block, on an event loop: " + call);
        }
    }

    private static Object invoke(Namespace names, Method method, Object[] arguments) throws IOException {
        try {
            return method.invoke(names, arguments);
        } catch (InvocationTargetException thrown) {
            if (thrown.getCause() instanceof IOException checked) {
                throw checked;
            }
            if (thrown.getCause() instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) thrown.getCause();
        } catch (IllegalAccessException impossible) {
            throw new LinkageError(method.toString(), impossible);
        }
    }
}
