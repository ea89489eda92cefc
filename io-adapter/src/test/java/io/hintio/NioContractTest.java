package io.hintio;

import io.hintio.testing.DriverContract;

class NioContractTest extends DriverContract {
    @Override
    protected String driver() {
        return "nio";
    }
}
