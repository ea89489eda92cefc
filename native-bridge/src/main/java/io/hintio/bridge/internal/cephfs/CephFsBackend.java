package io.hintio.bridge.internal.cephfs;

import io.hintio.core.spi.UnavailableException;
import io.hintio.spi.Backend;
import io.hintio.spi.DriverFile;
import io.hintio.spi.Namespace;
import io.hintio.spi.OpenRequest;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;

/** The started driver of one {@code HintIO}. */
record CephFsBackend(Connection connection, Executor pool) implements Backend {
    @Override
    public Offer offer(OpenRequest request) {
        return new Offer() {
            @Override
            public CompletionStage<DriverFile> open() {
                return open(pool);
            }

            @Override
            public CompletionStage<DriverFile> open(Executor thread) {
                return CompletableFuture.supplyAsync(
                        () -> new CephFsFile(
                                connection, pool, connection.call(client -> Descriptor.open(client, request))),
                        thread);
            }

            @Override
            public String transfers() {
                return "threads";
            }
        };
    }

    @Override
    public Namespace namespace() {
        return new CephFsNamespace(connection);
    }

    @Override
    public void verify() throws UnavailableException {
        Library.load();
    }

    @Override
    public void close() {
        connection.close();
    }
}
