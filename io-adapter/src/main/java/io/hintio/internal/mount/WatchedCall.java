package io.hintio.internal.mount;

/** Work that holds no turn, and that its mount only watches for a stall. */
public final class WatchedCall extends MountCall {
    private final Object operation;
    private final Object name;

    /** The two are turned into text only if the mount stalls. */
    public WatchedCall(Object operation, Object name) {
        this.operation = operation;
        this.name = name;
    }

    @Override
    protected void takeTurn() {
        throw new IllegalStateException("it never waits for a turn");
    }

    @Override
    protected String describe() {
        return (operation instanceof NameCall kind ? kind.word() : operation) + " " + name;
    }

    @Override
    boolean usesPath() {
        return operation instanceof NameCall;
    }
}
