package io.hintio;

import io.hintio.testing.MountedDriverContract;

class NioContractTest extends MountedDriverContract {
    @Override
    protected String driver() {
        return "nio";
    }
}
