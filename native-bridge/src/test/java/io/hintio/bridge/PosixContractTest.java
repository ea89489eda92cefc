package io.hintio.bridge;

import io.hintio.testing.DriverContract;

class PosixContractTest extends DriverContract {
    @Override
    protected String driver() {
        return "posix";
    }
}
