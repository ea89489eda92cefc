package io.hintio.internal.runtime;

/** Work for the JVM's exit. Other hooks run beside it, and may go on using hintio after it has ended. */
public final class ExitHook {
    private final Thread thread;

    public ExitHook(String threadName, Runnable work) {
        this.thread = new Thread(work, threadName);
    }

    /** Returns false if it is too late, because the JVM is already exiting. */
    public boolean install() {
        try {
            Runtime.getRuntime().addShutdownHook(thread);
            return true;
        } catch (IllegalStateException exiting) {
            return false;
        }
    }

    public void remove() {
        try {
            Runtime.getRuntime().removeShutdownHook(thread);
        } catch (IllegalStateException exiting) {
            // The hook has started, and finds nothing left to do.
        }
    }
}
