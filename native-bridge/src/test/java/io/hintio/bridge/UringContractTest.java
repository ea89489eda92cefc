package io.hintio.bridge;

import io.hintio.testing.DriverContract;

class UringContractTest extends DriverContract {
    @Override
    protected String driver() {
        return "uring";
    }
}
