package io.hintio.cli.copy;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The threads that copy bytes. Their number is bounded by those who start them. */
final class Threads {
    /** Daemons, since a read from a silent pipe or a dead server may never end. */
    static final ExecutorService POOL =
            new ThreadPoolExecutor(0, Integer.MAX_VALUE, 1, TimeUnit.SECONDS, new SynchronousQueue<>(), task -> {
                Thread thread = new Thread(task, "hintio-copy");
                thread.setDaemon(true);
                return thread;
            });

    private Threads() {}
}
