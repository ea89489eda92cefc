package io.hintio.bridge;

import io.hintio.testing.MountedDriverContract;

class UringContractTest extends MountedDriverContract {
    @Override
    protected String driver() {
        return "uring";
    }
}
