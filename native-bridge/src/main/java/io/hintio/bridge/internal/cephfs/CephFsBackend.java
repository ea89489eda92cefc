package io.hintio.bridge.internal.cephfs;

import io.hintio.core.spi.UnavailableException;
import io.hintio.spi.Backend;
import io.hintio.spi.DriverFile;
import io.hintio.spi.Namespace;
import io.hintio.spi.OpenRequest;

/** The started driver of one {@code HintIO}. */
record CephFsBackend(Connection connection) implements Backend {
    @Override
    public String offer(OpenRequest request) {
        return "threads";
    }

    @Override
    public DriverFile open(OpenRequest request) {
        return new CephFsFile(connection, connection.call(client -> Descriptor.open(client, request)));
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
