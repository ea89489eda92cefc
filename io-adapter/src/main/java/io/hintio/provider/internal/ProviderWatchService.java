package io.hintio.provider.internal;

import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.nio.file.Watchable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The JDK's watch service, with this provider's paths in its keys and events. */
record ProviderWatchService(ProviderFileSystem fileSystem, WatchService plain) implements WatchService {
    WatchKey wrap(WatchKey key) {
        return new Key(fileSystem, key);
    }

    @Override
    public @Nullable WatchKey poll() {
        WatchKey key = plain.poll();
        return key == null ? null : wrap(key);
    }

    @Override
    public @Nullable WatchKey poll(long timeout, TimeUnit unit) throws InterruptedException {
        WatchKey key = plain.poll(timeout, unit);
        return key == null ? null : wrap(key);
    }

    @Override
    public WatchKey take() throws InterruptedException {
        return wrap(plain.take());
    }

    @Override
    public void close() throws IOException {
        plain.close();
    }

    private record Key(ProviderFileSystem fileSystem, WatchKey plain) implements WatchKey {
        @Override
        public boolean isValid() {
            return plain.isValid();
        }

        @Override
        public List<WatchEvent<?>> pollEvents() {
            List<WatchEvent<?>> events = new ArrayList<>();
            plain.pollEvents().forEach(event -> events.add(wrap(event)));
            return events;
        }

        private <T> WatchEvent<T> wrap(WatchEvent<T> event) {
            return event.context() instanceof Path name
                    ? new Event<>(
                            event.kind(), event.count(), event.kind().type().cast(fileSystem.wrap(name)))
                    : event;
        }

        @Override
        public boolean reset() {
            return plain.reset();
        }

        @Override
        public void cancel() {
            plain.cancel();
        }

        @Override
        public Watchable watchable() {
            return fileSystem.wrap((Path) plain.watchable());
        }
    }

    private record Event<T>(WatchEvent.Kind<T> kind, int count, T context) implements WatchEvent<T> {}
}
