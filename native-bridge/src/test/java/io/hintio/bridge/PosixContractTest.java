package io.hintio.bridge;

import io.hintio.testing.MountedDriverContract;

class PosixContractTest extends MountedDriverContract {
    @Override
    protected String driver() {
        return "posix";
    }
}
