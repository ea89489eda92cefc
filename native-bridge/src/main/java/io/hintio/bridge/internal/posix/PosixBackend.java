package io.hintio.bridge.internal.posix;

import io.hintio.core.spi.UnavailableException;
import io.hintio.spi.Backend;
import io.hintio.spi.DriverContext;
import io.hintio.spi.DriverFile;
import io.hintio.spi.LoopCalls;
import io.hintio.spi.Namespace;
import io.hintio.spi.OpenRequest;
import io.netty.channel.EventLoop;
import java.util.List;
import java.util.Map;

/** Opens files that are served by the C library's calls. The io_uring backend adds its rings to this. */
public class PosixBackend implements Backend {
    protected final DriverContext context;

    public PosixBackend(DriverContext context) {
        this.context = context;
    }

    @Override
    public String offer(OpenRequest request) {
        return "threads";
    }

    @Override
    public final DriverFile open(OpenRequest request) {
        return new PosixFile(Descriptor.open(request));
    }

    @Override
    public final Namespace namespace() {
        return context.mountedNames();
    }

    @Override
    public Map<EventLoop, LoopCalls> attach(List<EventLoop> loops) throws UnavailableException {
        return PosixLoopCalls.perLoop(loops, context.blockingPool());
    }
}
