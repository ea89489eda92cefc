package io.hintio.testing;

import static io.hintio.testing.DriverCall.Kind.ADVISE;
import static io.hintio.testing.DriverCall.Kind.ALLOCATE;
import static io.hintio.testing.DriverCall.Kind.CLOSE;
import static io.hintio.testing.DriverCall.Kind.LOCK;
import static io.hintio.testing.DriverCall.Kind.READ;
import static io.hintio.testing.DriverCall.Kind.REFRESH;
import static io.hintio.testing.DriverCall.Kind.RESIZE;
import static io.hintio.testing.DriverCall.Kind.SEEK;
import static io.hintio.testing.DriverCall.Kind.SIZE;
import static io.hintio.testing.DriverCall.Kind.SYNC;
import static io.hintio.testing.DriverCall.Kind.UNLOCK;
import static io.hintio.testing.DriverCall.Kind.WRITE;

import io.hintio.core.FileInfo;
import io.hintio.core.Info;
import io.hintio.spi.DriverFile;
import io.hintio.spi.OpenRequest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** One descriptor of a {@link FaultyDriver}. */
final class FaultyFile implements DriverFile {
    private static final Set<DriverCall.Kind> ANSWERED_AT_ONCE = Set.of(SIZE, ADVISE, LOCK, UNLOCK);

    final DriverFile real;
    private final FaultyBackend backend;
    private final FaultyDriver driver;
    private final OpenRequest request;
    private final AtomicInteger inFlight = new AtomicInteger();
    private volatile boolean closed;

    private interface Action {
        void run() throws IOException;
    }

    FaultyFile(FaultyBackend backend, OpenRequest request, DriverFile real) {
        this.backend = backend;
        this.driver = backend.driver;
        this.request = request;
        this.real = real;
    }

    @Override
    public long sizeAtOpen() {
        return real.sizeAtOpen();
    }

    @Override
    public Kind kind() {
        return real.kind();
    }

    @Override
    public Optional<FileInfo.Identity> identity() {
        return real.identity();
    }

    @Override
    public OptionalInt permissionsAtOpen() {
        return real.permissionsAtOpen();
    }

    @Override
    public Info layout() {
        return real.layout();
    }

    @Override
    public Map<String, String> refusedHints() {
        return real.refusedHints();
    }

    @Override
    public boolean answersAtOnce() {
        return real.answersAtOnce() && driver.faults().stream().noneMatch(fault -> fault.mayStall(ANSWERED_AT_ONCE));
    }

    @Override
    public void appendFromNowOn() throws IOException {
        backend.requireOffLoop("appendFromNowOn");
        real.appendFromNowOn();
    }

    @Override
    public void stopWaiting() throws IOException {
        backend.requireOffLoop("stopWaiting");
        real.stopWaiting();
    }

    @Override
    public void refresh() throws IOException {
        run(control(REFRESH, 0, 0, null), real::refresh);
    }

    @Override
    public long read(long offset, ByteBuffer target) throws IOException {
        backend.requireOffLoop("read");
        Passage passage = transfer(READ, offset, target);
        return passage.block(() -> real.read(offset, passage.shortened(target)));
    }

    @Override
    public long write(long offset, ByteBuffer source) throws IOException {
        backend.requireOffLoop("write");
        Passage passage = transfer(WRITE, offset, source);
        return passage.block(() -> real.write(offset, passage.shortened(source)));
    }

    @Override
    public long writeWithin(long offset, ByteBuffer source) throws IOException {
        backend.requireOffLoop("write");
        Passage passage = transfer(WRITE, offset, source);
        return passage.block(() -> real.writeWithin(offset, passage.shortened(source)));
    }

    @Override
    public boolean prefersWritesWithin() {
        return real.prefersWritesWithin();
    }

    @Override
    public long size() throws IOException {
        return control(SIZE, 0, 0, null).block(real::size);
    }

    @Override
    public long cachedSize() throws IOException {
        return control(SIZE, 0, 0, null).block(real::cachedSize);
    }

    @Override
    public void resize(long size) throws IOException {
        run(control(RESIZE, 0, size, null), () -> real.resize(size));
    }

    @Override
    public void allocate(long size) throws IOException {
        run(control(ALLOCATE, 0, size, null), () -> real.allocate(size));
    }

    @Override
    public long seekData(long offset) throws IOException {
        return control(SEEK, offset, 0, null).block(() -> real.seekData(offset));
    }

    @Override
    public long seekHole(long offset) throws IOException {
        return control(SEEK, offset, 0, null).block(() -> real.seekHole(offset));
    }

    @Override
    public void advise(Advice advice) throws IOException {
        run(control(ADVISE, 0, 0, advice), () -> real.advise(advice));
    }

    @Override
    public boolean tryLock(long offset, long length, boolean exclusive) throws IOException {
        Passage passage = control(LOCK, offset, length, exclusive);
        return passage.block(() -> real.tryLock(offset, length, exclusive) ? 1L : 0L) != 0;
    }

    @Override
    public void unlock(long offset, long length) throws IOException {
        run(control(UNLOCK, offset, length, null), () -> real.unlock(offset, length));
    }

    @Override
    public void sync() throws IOException {
        run(control(SYNC, 0, 0, null), real::sync);
    }

    @Override
    public void close() throws IOException {
        backend.requireOffLoop("close");
        closing().block(this::closeReal);
    }

    Passage transfer(DriverCall.Kind kind, long offset, ByteBuffer buffer) {
        driver.require(buffer.hasRemaining(), "an empty transfer");
        driver.require(buffer.isDirect() && buffer.position() == 0, "a buffer on the heap or not at position 0");
        return begin(kind, offset, buffer.remaining(), request);
    }

    Passage closing() {
        driver.require(inFlight.get() == 0, "a close while calls are in flight");
        Passage passage = begin(CLOSE, 0, 0, null);
        closed = true;
        return passage;
    }

    Void closeReal() throws IOException {
        real.close();
        return null;
    }

    void closeWasDeclined() {
        closed = false;
    }

    private Passage control(DriverCall.Kind kind, long offset, long length, Object detail) {
        if (!ANSWERED_AT_ONCE.contains(kind) || !real.answersAtOnce()) {
            backend.requireOffLoop(kind.name());
        }
        return begin(kind, offset, length, detail);
    }

    private Passage begin(DriverCall.Kind kind, long offset, long length, Object detail) {
        driver.require(!closed, "a call after the close");
        return new Passage(driver, new DriverCall(kind, request.path(), offset, length, detail), inFlight);
    }

    private static void run(Passage passage, Action action) throws IOException {
        passage.block(() -> {
            action.run();
            return 0L;
        });
    }
}
